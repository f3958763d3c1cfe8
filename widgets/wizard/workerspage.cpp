#include "widgets/wizard/workerspage.h"

#include "base/text.h"
#include "models/workspace/draft.h"
#include "widgets/look/controls.h"
#include "widgets/wizard/bindings.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QRegularExpressionValidator>

namespace gpuperch {

namespace {

QLineEdit *replicaEditor(Draft &draft, const QString &role, const QString &placeholder)
{
    const Binding<QString> count{[role](const JobSpec &spec) {
                                     return spec.replicasOf(role) > 0 ? QString::number(spec.replicasOf(role))
                                                                      : QString();
                                 },
                                 [role](JobSpec &spec, const QString &text) { spec.setReplicas(role, text.toInt()); }};
    QLineEdit *editor = lineEditor(draft, count, placeholder);
    editor->setValidator(new QRegularExpressionValidator(QRegularExpression(uR"(([1-9]\d{0,3})?)"_s), editor));
    return editor;
}

QString wiringExplanation(const JobSpec &spec)
{
    if (spec.framework == Framework::TensorFlow)
        return Tr::tr(
            "Each worker finds the others in TF_CONFIG, which tf.distribute reads by itself. Parameter servers "
            "get no GPU, and are removed when the workers end.");
    return Tr::tr("Each worker gets MASTER_ADDR, MASTER_PORT, WORLD_SIZE and RANK, and the same for torchrun. So "
                  "“torchrun train.py” needs no flags.");
}

} // namespace

FormPage *makeWorkersPage(Draft &draft)
{
    auto *page = new FormPage(draft, Tr::tr("Workers"),
                              Tr::tr("Use workers to train in several containers at once. Each runs the same command, "
                                     "and gets the GPUs and memory set on the previous page."));
    page->add(
        {{Field::Workers, Tr::tr("Number of workers"), replicaEditor(draft, u"worker"_s, Tr::tr("Not distributed"))},
         {Field::Framework, Tr::tr("Framework"),
          choiceEditor(draft, asIndex(bind(&JobSpec::framework)), {u"TensorFlow"_s, u"PyTorch"_s})}});
    QWidget *tensorFlowLine = page->add(
        {{Field::ParameterServers, Tr::tr("Parameter servers"), replicaEditor(draft, u"ps"_s, Tr::tr("None"))}});
    const QString lead = draft.capabilities().leadRole;
    const Binding<bool> hasLead{[lead](const JobSpec &spec) { return spec.replicasOf(lead) > 0; },
                                [lead](JobSpec &spec, bool isOn) { spec.setReplicas(lead, isOn ? 1 : 0); }};
    tensorFlowLine->layout()->addWidget(
        checkEditor(draft, hasLead, new QCheckBox(Tr::tr("A %1, beside the workers").arg(lead))));
    QWidget *operatorLine =
        page->add({{Field::Operator, Tr::tr("Run by"),
                    choiceEditor(draft, asIndex(bind(&JobSpec::runner)),
                                 {Tr::tr("Kubeflow's operator if it is installed, else plain Jobs"),
                                  Tr::tr("Kubeflow's operator"), Tr::tr("Plain Jobs")}),
                    Tr::tr("Pods start as they find room, so some may hold GPUs while the rest wait.")}});
    QLabel *explanation = makeParagraph();
    page->addWidget(explanation);
    follow(draft, page, [=, &draft] {
        const JobSpec &spec = draft.spec();
        const bool hasTensorFlowRoles = spec.replicasOf(u"ps"_s) + spec.replicasOf(lead) > 0;
        tensorFlowLine->setVisible(hasTensorFlowRoles
                                   || (!spec.roles.isEmpty() && spec.framework == Framework::TensorFlow));
        operatorLine->setVisible(!spec.roles.isEmpty() && !spec.origin);
        explanation->setText(spec.roles.isEmpty() ? QString() : wiringExplanation(spec));
    });
    return page;
}

} // namespace gpuperch
