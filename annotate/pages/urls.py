from django.urls import include, path

from annotate.pages import desk, history, listing, model, overview, wellness

community_pages = [
    path("", desk.desk, name="desk"),
    path("skip/", desk.skip, name="skip"),
    path("unskip/", desk.unskip, name="unskip"),
    path("renew/", desk.renew, name="renew"),
    path("arrivals/", desk.arrivals, name="arrivals"),
    path("undo/<uuid:batch>/", desk.undo, name="undo"),
    path("cases/<int:id>/escalate/", desk.escalate, name="escalate"),
    path("comments/", listing.comments, name="comments"),
    path("comments/undo/<uuid:batch>/", listing.undo, name="undo-in-list"),
    path("comments/<int:id>/", desk.comment, name="comment"),
    path("comments/<int:id>/decide/", desk.decide, name="decide"),
    path("queues/", listing.save_queue, name="save-queue"),
    path("queues/<int:id>/delete/", listing.delete_queue, name="delete-queue"),
    path("history/", history.history, name="history"),
    path("history/<int:id>/reverse/", history.reverse, name="reverse"),
    path("wellness/", wellness.wellness, name="wellness"),
    path("overview/", overview.overview, name="overview"),
    path("model/", model.model, name="model"),
    path("model/retrain/", model.retrain, name="retrain"),
    path("model/schedule/", model.schedule, name="schedule"),
    path("model/<int:number>/live/", model.switch, name="make-live"),
]

urlpatterns = [path("c/<slug:slug>/", include(community_pages))]
