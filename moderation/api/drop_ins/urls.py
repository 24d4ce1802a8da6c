from django.urls import path

from moderation.api.drop_ins import openai, perspective

urlpatterns = [
    path("v1alpha1/comments:analyze", perspective.Analyze.as_view()),
    path("v1alpha1/comments:suggestscore", perspective.SuggestScore.as_view()),
    path("$discovery/rest", perspective.discovery),
    path("v1/moderations", openai.Moderations.as_view()),
]
