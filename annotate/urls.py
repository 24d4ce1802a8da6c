from django.urls import include, path

from annotate.analytics import api
from annotate.analytics.pages import overview, transparency
from annotate.authors import pages as authors
from annotate.desk.pages import case, history, listing, picture, wellness
from annotate.explore import pages as explore
from annotate.exports import pages as exports
from annotate.guide import pages as guide
from annotate.labelling.pages import items, jobs
from annotate.rules import pages as rules
from annotate.training.pages import model, thresholds

community_pages = [
    path("", case.desk, name="desk"),
    path("guide/", guide.poll, name="guide"),
    path("guide/hide/", guide.hide, name="hide-guide"),
    path("skip/", case.skip, name="skip"),
    path("unskip/", case.unskip, name="unskip"),
    path("renew/", case.renew, name="renew"),
    path("arrivals/", case.arrivals, name="arrivals"),
    path("undo/<uuid:batch>/", case.undo, name="undo"),
    path("cases/<int:id>/escalate/", case.escalate, name="escalate"),
    path("comments/", listing.comments, name="comments"),
    path("comments/undo/<uuid:batch>/", listing.undo, name="undo-in-list"),
    path("comments/<int:id>/", case.comment, name="comment"),
    path("comments/<int:id>/decide/", case.decide, name="decide"),
    path("revisions/<int:id>/pictures/<int:number>/", picture.picture, name="picture"),
    path("queues/", listing.save_queue, name="save-queue"),
    path("queues/<int:id>/delete/", listing.delete_queue, name="delete-queue"),
    path("history/", history.history, name="history"),
    path("history/<int:id>/reverse/", history.reverse, name="reverse"),
    path("authors/", authors.authors, name="authors"),
    path("authors/network.graphml", authors.network, name="network"),
    path("authors/<int:id>/", authors.author, name="author"),
    path("authors/<int:id>/mark/", authors.mark, name="mark-author"),
    path("authors/<int:id>/note/", authors.note, name="note-author"),
    path("authors/<int:id>/sanction/", authors.sanction, name="sanction"),
    path("sanctions/<int:id>/undo/", authors.undo, name="undo-sanction"),
    path("sanctions/<int:id>/answer/", case.sanction_appeal, name="answer-sanction"),
    path("wellness/", wellness.wellness, name="wellness"),
    path("overview/", overview.overview, name="overview"),
    path("transparency/", transparency.report, name="transparency"),
    path("model/", model.model, name="model"),
    path("model/thresholds/", thresholds.thresholds, name="thresholds"),
    path("model/recipes/", model.recipes, name="recipes"),
    path("model/doubted/", model.doubted, name="doubted"),
    path("model/doubted/<int:id>/withdraw/", model.withdraw, name="withdraw"),
    path("model/automate/", model.automate, name="automate"),
    path("model/cancel/", model.cancel, name="cancel"),
    path("model/retrain/", model.retrain, name="retrain"),
    path("model/schedule/", model.schedule, name="schedule"),
    path("model/<int:number>/", model.version, name="version"),
    path("model/<int:number>/live/", model.switch, name="make-live"),
    path("explore/", explore.explore, name="explore"),
    path("explore/<int:id>/", explore.cluster, name="cluster"),
    path("explore/verdicts/<int:id>/withdraw/", explore.withdraw, name="withdraw-cluster"),
    path("labelling/", jobs.labelling, name="labelling"),
    path("labelling/new/", jobs.new_job, name="new-job"),
    path("labelling/spot-checks/", items.label, name="spot-checks"),
    path("labelling/<int:id>/", jobs.job, name="job"),
    path("labelling/new/preview/", jobs.preview, name="preview-file"),
    path("labelling/<int:id>/edit/", jobs.edit, name="edit-job"),
    path("labelling/<int:id>/close/", jobs.close, name="close-job"),
    path("labelling/<int:id>/reopen/", jobs.reopen, name="reopen-job"),
    path("labelling/<int:id>/delete/", jobs.delete, name="delete-job"),
    path("labelling/<int:id>/label/", items.label, name="label"),
    path("labelling/<int:id>/answers.<slug:format>", exports.answers, name="export-answers"),
    path("labelling/items/<int:id>/", items.answer, name="answer"),
    path("labelling/items/<int:id>/undo/", items.undo, name="undo-answer"),
    path("labelling/items/<int:id>/settle/", jobs.settle, name="settle"),
    path("settings/rules/<slug:key>/teach/", rules.teach, name="teach-rule"),
    path("settings/rules/<slug:key>/round/", rules.answer, name="rule-round"),
    path("settings/rules/<slug:key>/undo/<uuid:batch>/", rules.undo, name="undo-rule-round"),
    path("settings/spot-checks/", jobs.shares, name="shares"),
    path("export/<slug:what>.<slug:format>", exports.export, name="export"),
]

urlpatterns = [
    path("api/v1/overview", api.Overview.as_view()),
    path("c/<slug:slug>/", include(community_pages)),
]
