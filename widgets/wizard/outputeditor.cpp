#include "widgets/wizard/outputeditor.h"

#include "widgets/look/controls.h"
#include "widgets/wizard/bindings.h"
#include "widgets/wizard/formpage.h"

#include <QCheckBox>

namespace gpuperch {

void addOutputEditor(FormPage *page, Draft &draft)
{
    const Binding<bool> isShared{[](const JobSpec &spec) { return spec.copied.sharesOutput; },
                                 [](JobSpec &spec, bool isOn) { spec.copied.sharesOutput = isOn; }};
    QAbstractButton *shares =
        checkEditor(draft, isShared, new QCheckBox(Tr::tr("Write where the original does, to continue its run")));
    QLabel *answers = makeParagraph({}, role::muted);
    QPushButton *forget = makeButton(Tr::tr("Ask again"));
    QObject::connect(forget, &QPushButton::clicked, &draft, [&draft] {
        draft.edit([](JobSpec &spec) { spec.reads = spec.writes = QStringList(); });
        draft.conclude({});
    });
    QHBoxLayout *answered = row({answers, forget});
    answered->setStretchFactor(answers, 1);
    QWidget *answerLine = fill(new QWidget, answered);
    QWidget *line = page->add({{Field::Output, {}, fill(new QWidget, column({shares, answerLine}, 6))}});

    follow(draft, page, [=, &draft] {
        const JobSpec &spec = draft.spec();
        QStringList told;
        if (!spec.reads.isEmpty())
            told.append(Tr::tr("It only reads %1.").arg(spec.reads.join(u", ")));
        if (!spec.writes.isEmpty())
            told.append(Tr::tr("It writes to %1.").arg(spec.writes.join(u", ")));
        answers->setText(told.join(u' '));
        answerLine->setVisible(!told.isEmpty());
        shares->setVisible(!spec.copied.name.isEmpty() && spec.sweep.isEmpty());
        line->setVisible(!spec.copied.name.isEmpty() || !spec.sweep.isEmpty() || !told.isEmpty());
    });
}

} // namespace gpuperch
