#include "models/formats/flags/runaiwords.h"

#include "base/text.h"
#include "models/domain/names.h"
#include "models/domain/optionlist.h"
#include "models/formats/flags/flagtable.h"

#include <QHash>

namespace gpuperch {

namespace {

using Translation = std::function<Result<QStringList>(const QString &value)>;

/// The flags of one command, as they are read.
struct Translated
{
    QStringList words;
    /// The values of the flags whose meaning depends on others. A switch has "true" or "false".
    QMultiHash<QString, QString> dependent;
};

QStringList wordsIn(const char *text)
{
    return QString::fromLatin1(text).split(u' ');
}

QStringList frameworkNames()
{
    return wordsIn("pytorch tf tensorflow mpi jax xgboost");
}

Translation renamed(const char *flag)
{
    return [flag](const QString &value) { return QStringList{QString::fromLatin1(flag), value}; };
}

Translation refusedBecause(const QString &reason)
{
    return [reason](const QString &) { return badInput(reason); };
}

/// For a flag that both versions have. The older one's value has `olderKey`, and is what gpuperch reads.
Translation withOptions(const char *known, const std::function<Result<QStringList>(const OptionList &)> &translate,
                        const char *flag = nullptr, const char *olderKey = nullptr)
{
    return [=](const QString &value) -> Result<QStringList> {
        if (flag
            && (!value.contains(u'=') || (olderKey && (u',' + value).contains(u',' + QLatin1StringView(olderKey)))))
            return renamed(flag)(value);
        return OptionList::parse(value, wordsIn(known)).and_then(translate);
    };
}

Result<QStringList> variable(const QString &value)
{
    if (!value.contains(u'='))
        return badInput(
            Tr::tr("With no NAME=VALUE, it names an asset that only Run:ai holds. Give the image with -i."));
    return QStringList{u"-e"_s, value};
}

Result<QStringList> secretVariable(const QString &value)
{
    if (!value.contains(",key="_L1))
        return badInput(Tr::tr("Write it as NAME=SECRET,key=KEY."));
    return QStringList{u"-e"_s, value.section(u'=', 0, 0) + u'=' + secretReferencePrefix
                                    + value.section(u'=', 1).replace(",key="_L1, ","_L1)};
}

Result<QStringList> pathVolume(const OptionList &options, QStringView mountKey)
{
    const QStringList paths{options.value(u"path"), options.value(mountKey)};
    if (paths.contains(QString()) || paths.join(QString()).contains(u':'))
        return badInput(Tr::tr("It needs path= and %1=, with no colon in them.").arg(mountKey));
    return QStringList{u"-v"_s, paths.join(u':') + (options.isOn(u"readwrite") ? ":rw"_L1 : ":ro"_L1)};
}

Result<QStringList> hostPath(const OptionList &options)
{
    const bool seesNewMounts = options.value(u"mount-propagation").toLower() == u"hosttocontainer";
    return pathVolume(options, u"mount").map([seesNewMounts](const QStringList &words) {
        return seesNewMounts ? words + QStringList{u"--mount-propagation"_s} : words;
    });
}

Result<QStringList> nfsExport(const OptionList &options)
{
    if (options.value(u"server").isEmpty())
        return badInput(Tr::tr("It needs server=."));
    return pathVolume(options, u"mountpath").map([&options](QStringList words) {
        words.last() += u':' + options.value(u"server");
        return words;
    });
}

Result<QStringList> checkout(const OptionList &options)
{
    if (!options.value(u"secret").isEmpty())
        return badInput(Tr::tr("gpuperch cannot use a stored login. Write source=,username=,password= instead."));
    return QStringList{u"--git-sync"_s, optionListText({{u"source="_s, options.value(u"repository")},
                                                        {u"rev="_s, options.value(u"rev")},
                                                        {u"target="_s, options.value(u"path")}})};
}

Result<QStringList> bucket(const OptionList &options)
{
    if (!options.value(u"accesskey").isEmpty())
        return badInput(Tr::tr("gpuperch cannot use a stored login. Write bucket=,target=,key=,secret= instead."));
    return QStringList{u"--s3"_s, optionListText({{u"bucket="_s, options.value(u"bucket")},
                                                  {u"url="_s, options.value(u"url")},
                                                  {u"target="_s, options.value(u"path")}})};
}

Result<QStringList> port(const OptionList &options)
{
    const QString outer = options.value(u"external");
    const QString type = options.value(u"service-type");
    const QStringList words{u"--port"_s, (outer.isEmpty() ? outer : outer + u':') + options.value(u"container")};
    return type.isEmpty() ? words : words + QStringList{u"--service-type"_s, type};
}

Result<QStringList> preemptibility(const QString &value)
{
    if (value != u"preemptible" && value != u"non-preemptible")
        return badInput(Tr::tr("Use preemptible or non-preemptible."));
    return QStringList{u"--label"_s, "kai.scheduler/preemptibility="_L1 + value};
}

const QHash<QString, Translation> &translations()
{
    // clang-format off
    static const std::initializer_list<std::pair<const char *, Translation>> rows{
        {"cpu-core-request", renamed("--cpu")},
        {"cpu-core-limit", renamed("--cpu-limit")},
        {"cpu-memory-request", renamed("--memory")},
        {"cpu-memory-limit", renamed("--memory-limit")},
        {"name-prefix", renamed("--job-name-prefix")},
        {"capability", renamed("--add-capability")},
        {"auto-deletion-time-after-completion", renamed("--ttl-after-finish")},
        {"environment environment-variable", variable},
        {"env-secret", secretVariable},
        {"preemptibility", preemptibility},
        {"host-path", withOptions("path= mount= mount-propagation= readwrite", hostPath)},
        {"nfs", withOptions("path= server= mountpath= readwrite", nfsExport)},
        {"git-sync", withOptions("name= repository= path= secret= rev=", checkout, "--git-sync", "source=")},
        {"s3", withOptions("name= bucket= path= accesskey= url=", bucket, "--s3", "target=")},
        {"port", withOptions("service-type= container= external=", port, "--port")},
        {"template compute datasource datavolume", refusedBecause(Tr::tr("It names an asset that only Run:ai holds. Give the asset's values as flags."))},
        {"master-command master-args master-environment master-environment-variable master-gpu-devices-request master-no-pvcs",
         refusedBecause(Tr::tr("All pods get the same command and resources here. Let the program act on RANK, or import a manifest with -f."))},
        {"min-replicas max-replicas slots-per-worker clean-pod-policy env-pod-field-ref empty-dir-volume restart-policy termination-grace-period seccomp-profile exclude-node",
         refusedBecause(Tr::tr("gpuperch has no flag for this. Leave it out, or import a manifest with -f."))},
        {"gpu-portion-limit gpu-memory-portion-limit gpu-memory-limit", refusedBecause(Tr::tr("This needs Run:ai's own workload kinds. Leave it out."))},
        {"external-url", refusedBecause(Tr::tr("This needs Run:ai's login. Use --port, and open the job with “gpuperch connect”."))},
    };
    // clang-format on
    static const QHash<QString, Translation> byName = [] {
        QHash<QString, Translation> all;
        for (const auto &[names, translation] : rows) {
            for (const QString &name : wordsIn(names))
                all.insert(name, translation);
        }
        return all;
    }();
    return byName;
}

/// Returns the key in Translated::dependent; empty for a flag that stands alone.
QString dependentKeyOf(const QString &name)
{
    static const QHash<QString, QString> keys{
        {u"g"_s, u"devices"_s},
        {u"gpu"_s, u"devices"_s},
        {u"gpu-devices-request"_s, u"devices"_s},
        {u"gpu-portion-request"_s, u"portion"_s},
        {u"gpu-memory-portion-request"_s, u"portion"_s},
        {u"gpu-memory-request"_s, u"memory"_s},
        {u"gpu-request-type"_s, u"redundant"_s},
        {u"workers"_s, u"workers"_s},
        {u"f"_s, u"framework"_s},
        {u"framework"_s, u"framework"_s},
        {u"node-pools"_s, u"pools"_s},
    };
    return keys.value(name);
}

Result<Translated> translateFlags(QStringList flags)
{
    Translated result;
    while (!flags.isEmpty()) {
        const QString word = flags.takeFirst();
        const QString spelling = word.section(u'=', 0, 0);
        const QString name = word.startsWith(u'-') ? spelling.mid(word.startsWith("--"_L1) ? 2 : 1) : QString();
        const bool isOn = word.section(u'=', 1).toLower() != u"false";
        const Translation translate = translations().value(name);
        const Flag *own = flagNamed(name);
        const bool takesValue = translate || !dependentKeyOf(name).isEmpty() || (own && !own->valueName.isEmpty());
        const bool isApart = takesValue && !word.contains(u'=') && !flags.isEmpty();
        const QString value = isApart ? flags.takeFirst() : word.section(u'=', 1);

        if (translate) {
            const Result<QStringList> words = translate(value);
            if (!words)
                return badInput(spelling + ": "_L1 + words.error().message);
            result.words += *words;
        } else if (const QString key = dependentKeyOf(name); !key.isEmpty()) {
            if (value.isEmpty())
                return badInput(Tr::tr("%1 needs a value.").arg(spelling));
            result.dependent.insert(key, value);
        } else if (name == u"no-master") {
            result.dependent.insert(name, isOn ? u"true"_s : u"false"_s);
        } else if (word == u"-c" || word == u"--command") {
            // Spelt so, it does not take the next word for the command.
            result.words << u"--command=true"_s;
        } else {
            result.words += isApart ? QStringList{word, value} : QStringList{word};
        }
    }
    return result;
}

// Beside a share, -g counts the devices that are shared.
Result<QStringList> gpuWords(const Translated &flags)
{
    const QString devices = flags.dependent.value(u"devices"_s);
    QStringList words;
    if (const QString portion = flags.dependent.value(u"portion"_s); !portion.isEmpty())
        words << u"-g"_s << portion;
    if (const QString memory = flags.dependent.value(u"memory"_s); !memory.isEmpty())
        words << u"--gpu-memory"_s << memory;
    if (words.isEmpty())
        return devices.isEmpty() ? words : QStringList{u"-g"_s, devices};
    if (!devices.isEmpty() && devices != u"1")
        return badInput(Tr::tr("gpuperch asks for a share of one GPU only. Use -g 1, or whole GPUs."));
    return words;
}

Result<void> checkFramework(const QString &framework)
{
    if (framework.isEmpty() || wordsIn("pytorch tf tensorflow").contains(framework))
        return {};
    return badInput(Tr::tr("gpuperch builds PyTorch and TensorFlow jobs, but no %1 jobs. Import a manifest with -f.")
                        .arg(oneLine(framework.toUpper(), 40)));
}

// Run:ai counts its workers beside the master. Under PyTorch, a master is only the worker of rank 0.
Result<QStringList> roleWords(const QString &framework, const Translated &flags)
{
    const QString workers = flags.dependent.value(u"workers"_s);
    if (framework.isEmpty() && !workers.isEmpty())
        return badInput(Tr::tr("--workers needs a framework, as in “training pytorch submit”."));
    if (framework.isEmpty())
        return QStringList();
    const bool isPyTorch = framework == u"pytorch";
    if (const Result<void> known = checkFramework(framework); !known)
        return failure(known.error());
    if (!isCount(workers) || workers.toInt() > maxReplicas)
        return badInput(Tr::tr("--workers: give the number of workers beside the master, up to %1.").arg(maxReplicas));
    const bool hasMaster = flags.dependent.value(u"no-master"_s) != u"true";
    if (isPyTorch)
        return QStringList{u"--workers"_s, QString::number(workers.toInt() + (hasMaster ? 1 : 0))};
    const QStringList words{u"--framework=tensorflow"_s, u"--workers"_s, workers};
    return hasMaster ? words + QStringList{u"--chief"_s} : words;
}

Error otherVerb(const QString &verb)
{
    const QString own = verb == u"attach" ? u"bash"_s : verb;
    if (wordsIn("list describe logs exec bash port-forward suspend resume delete").contains(own))
        return {Error::BadInput,
                Tr::tr("This is not a submit command. Use “gpuperch %1”, which takes every kind of job.").arg(own)};
    return {Error::BadInput, Tr::tr("“submit” is missing after the kind of workload, as in “training submit”.")};
}

} // namespace

bool startsRunaiCommand(const QString &word)
{
    return (wordsIn("training workspace workload distributed submit-dist") + frameworkNames()).contains(word);
}

Result<QStringList> submitWordsFromRunai(const QStringList &words)
{
    QStringList rest = words;
    const QString kind = rest.takeFirst();
    QString framework = frameworkNames().contains(kind) ? kind : QString();
    if ((kind == u"training" || kind == u"submit-dist") && frameworkNames().contains(rest.value(0)))
        framework = rest.takeFirst();
    else if (kind == u"training" && rest.value(0) == u"standard")
        rest.removeFirst();
    if (kind != u"submit-dist") {
        if (rest.value(0) != u"submit")
            return failure(otherVerb(rest.value(0)));
        rest.removeFirst();
    }

    const qsizetype separator = std::ranges::find(rest, u"--"_s) - rest.begin();
    const Result<Translated> flags =
        checkFramework(framework).and_then([&] { return translateFlags(rest.first(separator)); });
    if (!flags)
        return failure(flags.error());
    framework = flags->dependent.value(u"framework"_s, framework).toLower();
    if (framework.isEmpty() && (kind == u"distributed" || kind == u"submit-dist"))
        return badInput(Tr::tr("Name the framework, as in “training pytorch submit”."));

    QStringList pools = flags->dependent.values(u"pools"_s);
    std::ranges::reverse(pools);
    QStringList first;
    if (!pools.isEmpty())
        first << u"--node-pools"_s << pools.join(u' ');
    if (kind == u"workspace")
        first << u"--interactive"_s;
    return roleWords(framework, *flags).and_then([&](const QStringList &roles) {
        return gpuWords(*flags).map(
            [&](const QStringList &gpus) { return first + roles + gpus + flags->words + rest.sliced(separator); });
    });
}

} // namespace gpuperch
