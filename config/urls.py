from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("moderation.api.urls")),
    path("", include("moderation.api.drop_ins.urls")),
    path("", include("moderation.urls")),
    path("", include("annotate.urls")),
]
