#include "widgets/wizard/summary.h"

#include "models/planning/sweep.h"
#include "widgets/look/controls.h"
#include "widgets/look/notice.h"
#include "widgets/wizard/bindings.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPlainTextEdit>

namespace gpuperch {
namespace {

QString descriptionOf(const JobSpec &spec)
{
    const QString place = !spec.nameSpace.isEmpty()     ? spec.nameSpace
                          : spec.extras.queue.isEmpty() ? Tr::tr("the default queue")
                                                        : spec.extras.queue;
    if (spec.isBoardItself())
        return Tr::tr("A TensorBoard in %1.").arg(place);
    const QString gpus = gpusAskedBy(spec);
    const QString sentence = spec.type == JobType::Training ? Tr::tr("A training job in %1 with %2")
                                                            : Tr::tr("An interactive job in %1 with %2");
    const QString kept =
        spec.origin ? u' ' + Tr::tr("Settings that these pages do not show are copied from %1.").arg(spec.origin->name)
                    : QString();
    const qsizetype runs = spec.sweep.isEmpty() ? 0 : runsOf(spec).value_or(QList<JobSpec>()).size();
    return (runs > 1 ? Tr::tr("%1 jobs in %2, each with %3").arg(runs).arg(place, gpus) : sentence.arg(place, gpus))
           + (spec.hasBoard ? Tr::tr(" and TensorBoard.") : u"."_s) + kept;
}

Notice::Content verdictOn(const Draft &draft, const std::function<void(Field)> &goTo)
{
    if (draft.isSubmitting())
        return {.message = draft.activity().isEmpty() ? Tr::tr("The cluster checks every object before any is created.")
                                                      : draft.activity(),
                .title = Tr::tr("Submitting")};

    Problems denials = draft.problems();
    QStringList warnings;
    for (const Problem &problem : std::as_const(denials)) {
        if (problem.severity == Problem::Warning)
            warnings.append(problem.message);
    }
    denials.removeIf([](const Problem &problem) { return problem.severity == Problem::Warning; });
    if (denials.isEmpty() && !draft.isChecked())
        return {.message = descriptionOf(draft.spec()), .title = Tr::tr("Checking with the cluster")};
    if (denials.isEmpty()) {
        return {.tone = warnings.isEmpty() ? Tone::Good : Tone::Waiting,
                .message = (QStringList{descriptionOf(draft.spec())} + warnings).join(u"\n\n"),
                .title = Tr::tr("Ready to submit")};
    }

    const Problem &first = denials.first();
    const bool isRefusal = first.severity == Problem::Refused;
    Notice::Content content{.tone = draft.isRevealed(first) ? Tone::Bad : Tone::Neutral,
                            .message = first.message,
                            .title = isRefusal             ? Tr::tr("Cannot submit")
                                     : denials.size() == 1 ? Tr::tr("One thing to do first")
                                                           : Tr::tr("%1 things to do first").arg(denials.size())};
    if (first.field != Field::None)
        content.offers.append({Tr::tr("Go there"), [goTo, field = first.field] { goTo(field); }});
    return content;
}

} // namespace

QString gpusAskedBy(const JobSpec &spec)
{
    QString gpus = spec.gpuCount() > 0 ? gpuCountText(static_cast<double>(spec.gpuCount())) : Tr::tr("no GPU");
    if (spec.gpuFraction() > 0 || !spec.extras.gpuMemory.isEmpty() || !spec.extras.migProfile.isEmpty())
        gpus = Tr::tr("a share of a GPU");
    const int pods = spec.podCount() - spec.replicasOf(u"ps"_s);
    if (pods <= 1)
        return gpus;
    return spec.gpus.isEmpty() ? Tr::tr("%1 workers").arg(pods) : Tr::tr("%1 workers of %2 each").arg(pods).arg(gpus);
}

QWidget *makeCodePanel(Draft &draft, const QString &title, const std::function<QString()> &text)
{
    QPlainTextEdit *view = makeCodeView();
    view->setAccessibleName(title);
    follow(draft, view, [view, text] {
        if (const QString current = text(); current != view->toPlainText())
            view->setPlainText(current);
    });
    QPushButton *copy = makeButton(Tr::tr("Copy"), role::flat, icon(u"muted/clipboard"_s));
    QObject::connect(copy, &QPushButton::clicked, view, [text] { QGuiApplication::clipboard()->setText(text()); });
    QHBoxLayout *heading = row({copy});
    heading->insertWidget(0, makeParagraph(title, role::muted), 1);
    return fill(new QWidget, column({heading, view}, 4));
}

QWidget *makeVerdict(Draft &draft, const std::function<void(Field)> &goTo)
{
    auto *notice = new Notice;
    notice->setObjectName("verdict");
    const auto refresh = [&draft, notice, goTo] { notice->present(verdictOn(draft, goTo)); };
    QObject::connect(&draft, &Draft::settled, notice, refresh);
    QObject::connect(&draft, &Draft::changed, notice, [&draft, refresh] {
        if (draft.isSubmitting() || worstOf(draft.problems()) == Problem::Warning)
            refresh();
    });
    return notice;
}

} // namespace gpuperch
