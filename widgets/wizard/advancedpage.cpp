#include "widgets/wizard/advancedpage.h"

#include "widgets/look/controls.h"
#include "widgets/wizard/bindings.h"
#include "widgets/wizard/formpage.h"
#include "widgets/wizard/listeditor.h"

#include <QComboBox>
#include <QLineEdit>

namespace gpuperch {

namespace {

void addPorts(FormPage *page, Draft &draft)
{
    const auto portRow = [&draft](qsizetype index) {
        return row({lineEditor(draft, bind(&JobSpec::ports, index, &Port::container), Tr::tr("Port in the job")),
                    lineEditor(draft, bind(&JobSpec::ports, index, &Port::outer), Tr::tr("Outer port, if another"))});
    };
    page->add({{Field::Ports, Tr::tr("Ports"),
                new ListEditor(draft, Field::Ports, &JobSpec::ports, Tr::tr("Add a port"), portRow)}});
    const QStringList ways{Tr::tr("Nothing"), Tr::tr("A port-forward"), u"NodePort"_s, u"LoadBalancer"_s, u"Ingress"_s};
    QWidget *way = page->add({{Field::ServiceType, Tr::tr("Reached through"),
                               choiceEditor(draft, asIndex(bind(&JobSpec::serviceType)), ways)}});
    follow(draft, way, [&draft, way] {
        way->setVisible(!draft.spec().ports.isEmpty() || draft.spec().serviceType != ServiceType::None);
    });
}

void addExtras(FormPage *page, Draft &draft)
{
    auto *editor = new QLineEdit;
    editor->setPlaceholderText(draft.capabilities().extrasExample);
    QObject::connect(editor, &QLineEdit::textEdited, &draft, &Draft::setExtras);
    QObject::connect(&draft, &Draft::replaced, editor, [&draft, editor] {
        const QString unread = draft.typed().unreadExtras;
        editor->setText(unread.isEmpty() ? extrasToText(draft.spec().extras) : unread);
    });
    // As with the command, only a change from elsewhere rewrites the text.
    follow(draft, editor, [&draft, editor, shown = Extras()]() mutable {
        if (const Extras &extras = draft.spec().extras;
            std::exchange(shown, extras) != extras && extrasFromText(editor->text()) != extras)
            editor->setText(extrasToText(extras));
    });
    page->add({{Field::Extras, Tr::tr("More flags"), editor,
                Tr::tr("Any flags of “gpuperch submit” that have no field on these pages.")}});
}

void addHadoopOptions(FormPage *page, Draft &draft)
{
    const auto input = [&draft](Field field, const QString &label, QString HadoopOptions::*member,
                                const QString &placeholder, const QString &help = {}) {
        const Binding<QString> text{[member](const JobSpec &spec) { return spec.hadoop.*member; },
                                    [member](JobSpec &spec, const QString &typed) { spec.hadoop.*member = typed; }};
        return FormPage::Input{field, label, lineEditor(draft, text, placeholder), help};
    };
    page->add({input(Field::HadoopUser, Tr::tr("User in host names"), &HadoopOptions::user, Tr::tr("Your own")),
               input(Field::Domain, Tr::tr("DNS domain"), &HadoopOptions::domain, Tr::tr("The cluster's"))});
    page->add(
        {input(Field::Principal, Tr::tr("Kerberos principal"), &HadoopOptions::principal,
               u"student/_HOST@EXAMPLE.COM"_s),
         input(Field::Keytab, Tr::tr("Keytab"), &HadoopOptions::keytab, u"hdfs:///user/student/student.keytab"_s)});
    page->add({input(Field::RemoteConf, Tr::tr("Configuration folder"), &HadoopOptions::remoteConf,
                     u"hdfs:///etc/tf-configs"_s,
                     Tr::tr("Every container gets its core-site.xml, hdfs-site.xml and presetup-tf.sh, and with "
                            "Kerberos its krb5.conf."))});
}

} // namespace

FormPage *makeAdvancedPage(Draft &draft)
{
    auto *page = new FormPage(draft, Tr::tr("Advanced"), Tr::tr("Most jobs need none of this."));
    addPorts(page, draft);
    addExtras(page, draft);
    addHadoopOptions(page, draft);
    const QStringList policies{{}, u"Always"_s, u"IfNotPresent"_s, u"Never"_s};
    const Binding<int> policy{
        [policies](const JobSpec &spec) { return static_cast<int>(policies.indexOf(spec.pullPolicy)); },
        [policies](JobSpec &spec, int index) { spec.pullPolicy = policies.value(index); }};
    page->add({{Field::PullSecret, Tr::tr("Pull secret"),
                lineEditor(draft, bind(&JobSpec::pullSecret), Tr::tr("For a private registry"))},
               {Field::PullPolicy, Tr::tr("Pull policy"),
                choiceEditor(
                    draft, policy,
                    {Tr::tr("The cluster's default"), Tr::tr("Always"), Tr::tr("If not present"), Tr::tr("Never")})}});

    const auto secretRow = [&draft](qsizetype index) {
        const auto editor = [&](QString SecretVariable::*member, const QString &title) {
            return lineEditor(draft, bind(&JobSpec::secretEnvironment, index, member), title);
        };
        return row({editor(&SecretVariable::name, Tr::tr("Variable")),
                    editor(&SecretVariable::secret, Tr::tr("Secret")), editor(&SecretVariable::key, Tr::tr("Key"))});
    };
    page->add({{Field::SecretEnvironment, Tr::tr("Variables from Secrets"),
                new ListEditor(draft, Field::SecretEnvironment, &JobSpec::secretEnvironment,
                               Tr::tr("Add from a Secret"), secretRow)}});

    const QString fromImage = Tr::tr("The image's own");
    page->add({{Field::User, Tr::tr("User ID"), lineEditor(draft, bind(&JobSpec::user), fromImage)},
               {Field::Group, Tr::tr("Group ID"), lineEditor(draft, bind(&JobSpec::group), fromImage)}});
    page->add({{Field::FsGroup, Tr::tr("Volume group (fsGroup)"),
                lineEditor(draft, bind(&JobSpec::fsGroup), Tr::tr("Unchanged")),
                Tr::tr("Lets a job that does not run as root write to its storage (claims), by giving every file there "
                       "to this group.")}});
    page->add(
        {{Field::Retries, Tr::tr("Retries"), lineEditor(draft, bind(&JobSpec::retries), u"0"_s),
          Tr::tr("Being stopped by the cluster (evicted) does not use up a retry.")},
         {Field::TimeLimit, Tr::tr("Time limit"), lineEditor(draft, bind(&JobSpec::timeLimit), Tr::tr("Such as 12h")),
          Tr::tr("Time spent waiting to start counts too.")}});
    return page;
}

} // namespace gpuperch
