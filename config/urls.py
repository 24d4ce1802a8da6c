from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("moderation.api.urls")),
    path("", include("moderation.api.drop_ins.urls")),
    path("", include("moderation.urls")),
    path("", include("annotate.urls")),
]

handler403 = "moderation.web.errors.not_allowed"
handler404 = "moderation.web.errors.not_found"
handler500 = "moderation.web.errors.server_error"
