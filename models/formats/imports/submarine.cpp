#include "models/formats/imports/submarine.h"

#include "base/shellwords.h"
#include "base/text.h"
#include "models/domain/names.h"
#include "models/formats/flags/volumeflags.h"
#include "models/rules/input/logdir.h"

#include <QSet>
#include <Qt>

namespace gpuperch {

namespace {

constexpr auto logsPath = "/logs"_L1;

/// Reads fields by their path, and keeps the first fault and every field that nothing asked for.
class Reader
{
public:
    explicit Reader(Json root) : m_root(std::move(root)) {}

    [[nodiscard]] Json object(const QStringList &path)
    {
        const Json value = at(path);
        if (!value.is_object() && !value.is_null())
            fail(path, Tr::tr("It must be an object, in braces."));
        return asObject(value);
    }

    /// As in Submarine, a number or truth value counts as its text.
    [[nodiscard]] QString text(const QStringList &path)
    {
        m_read.insert(path);
        const Json value = at(path);
        if (value.is_object() || value.is_array())
            fail(path, Tr::tr("It must be text, in quotes."));
        return scalarText(value);
    }

    void fail(const QStringList &path, const QString &message)
    {
        if (m_fault.isEmpty())
            m_fault = path.join(u'.') + ": "_L1 + message;
    }

    [[nodiscard]] const QString &fault() const { return m_fault; }

    [[nodiscard]] QStringList unread(const QStringList &path = {}) const
    {
        const Json value = at(path);
        if (m_read.contains(path) || value.is_null() || (value.is_string() && asText(value).isEmpty()))
            return {};
        QStringList fields = value.is_object() ? QStringList() : QStringList{path.join(u'.')};
        for (const QString &key : keysOf(value))
            fields += unread(path + QStringList{key});
        return fields;
    }

private:
    [[nodiscard]] const Json &at(const QStringList &path) const
    {
        const Json *value = &m_root;
        for (const QString &key : path)
            value = &memberOf(*value, key);
        return *value;
    }

    Json m_root = Json::object();
    QSet<QStringList> m_read;
    QString m_fault;
};

QStringList under(const QStringList &parent, const QString &key)
{
    return parent + QStringList{key};
}

QStringList commandAt(Reader &reader, const QStringList &parent, QStringList &warnings)
{
    const QString command = reader.text(under(parent, u"cmd"_s));
    QStringList words = command.simplified().split(u' ', Qt::SkipEmptyParts);
    if (commandFromText(command) != words) {
        warnings.append(Tr::tr("%1.cmd is split at spaces, as Submarine does: its quotes and shell characters have no "
                               "special meaning.")
                            .arg(parent.join(u'.')));
    }
    return words;
}

QList<Variable> variablesAt(Reader &reader, const QStringList &parent)
{
    const QStringList path = under(parent, u"envVars"_s);
    QList<Variable> variables;
    for (const QString &name : keysOf(reader.object(path)))
        variables.append({name, reader.text(under(path, name))});
    return variables;
}

void readResources(Reader &reader, const QStringList &path, Role &role)
{
    for (const QString &pair : reader.text(path).split(u',', Qt::SkipEmptyParts)) {
        const QString key = pair.section(u'=', 0, 0).trimmed().toLower();
        const QString amount = pair.section(u'=', 1).trimmed();
        if (amount.isEmpty() || (key != u"cpu" && key != u"memory" && !key.contains(u'/'))) {
            reader.fail(path,
                        Tr::tr("“%1” is not a resource. Write it like cpu=2,memory=4G,nvidia.com/gpu=1.").arg(pair));
        } else if (key == u"nvidia.com/gpu") {
            role.gpus = amount;
        } else if (key.contains(u'/')) {
            role.resources.append(key + u'=' + amount);
        } else {
            (key == u"cpu" ? role.cpu : role.memory) = amount;
        }
    }
}

Role readRole(Reader &reader, const QString &key, const QList<Variable> &shared, SubmitLine &line)
{
    const QStringList path{u"spec"_s, key};
    const bool hasOwnVariables = valueAt(reader.object(path), "envVars").is_object();
    const QString replicas = reader.text(under(path, u"replicas"_s));
    bool isNumber = true;
    Role role{.name = key.trimmed().toLower(),
              .replicas = replicas.isEmpty() ? 1 : replicas.toInt(&isNumber),
              .image = reader.text(under(path, u"image"_s)).trimmed(),
              .command = commandAt(reader, path, line.warnings),
              .environment = hasOwnVariables ? variablesAt(reader, path) : shared};
    readResources(reader, under(path, u"resources"_s), role);

    constexpr auto logVariable = "SUBMARINE_TENSORBOARD_LOG_DIR"_L1;
    if (std::ranges::find(role.environment, QString(logVariable), &Variable::name) == role.environment.end())
        role.environment.append({logVariable, logsPath + "/mylog"_L1});

    const QString known =
        line.spec.framework == Framework::TensorFlow ? u"Ps, Worker, Chief, Master, Evaluator"_s : u"Master, Worker"_s;
    if (!known.toLower().split(u", "_s).contains(role.name))
        reader.fail(path, Tr::tr("This framework has no such role. Its roles: %1.").arg(known));
    if (std::ranges::find(line.spec.roles, role.name, &Role::name) != line.spec.roles.end())
        reader.fail(path, Tr::tr("This role is given twice. Remove one."));
    const int most = role.name == u"chief" || role.name == u"master" ? 1 : maxReplicas;
    if (!isNumber || role.replicas < 0 || role.replicas > most)
        reader.fail(under(path, u"replicas"_s), Tr::tr("It must be a whole number, up to %1.").arg(most));
    return role;
}

// Submarine 0.6 has the URL beside syncMode, and 0.8 under "git".
void readCode(Reader &reader, JobSpec &spec)
{
    if (reader.object({u"code"_s}).empty())
        return;
    if (const QStringList mode{u"code"_s, u"syncMode"_s}; reader.text(mode).toLower() != u"git")
        reader.fail(mode, Tr::tr("Only git is possible."));
    const auto git = [&reader](const QString &key) { return reader.text({u"code"_s, u"git"_s, key}); };
    const QString url = git(u"url"_s);
    spec.volumes.append(withLoginApart({.kind = Volume::Git,
                                        .source = url.isEmpty() ? reader.text({u"code"_s, u"url"_s}) : url,
                                        .mountPath = u"/code"_s,
                                        .user = git(u"username"_s),
                                        .password = git(u"password"_s),
                                        .branch = git(u"branch"_s),
                                        .folder = u"."_s}));
}

} // namespace

Result<ImportedFile> readExperiment(const Json &experiment)
{
    Reader reader(experiment);
    const QStringList meta{u"meta"_s};
    const auto word = [&reader](const QString &parent, const QString &key) {
        return reader.text({parent, key}).trimmed();
    };
    SubmitLine line;
    JobSpec &spec = line.spec;
    spec.name = word(u"meta"_s, u"name"_s).toLower();
    // Submarine writes "default" whether or not anybody chose it, so that leaves the choice to the user's context.
    if (const QString nameSpace = word(u"meta"_s, u"namespace"_s); nameSpace != u"default")
        spec.nameSpace = nameSpace;
    spec.words = commandAt(reader, meta, line.warnings);
    spec.replacesEntrypoint = !spec.words.isEmpty();
    spec.hasBoard = spec.hasSharedMemory = true;
    spec.logDir = logsPath;
    if (spec.name.isEmpty())
        reader.fail(under(meta, u"name"_s), Tr::tr("Give the experiment a name."));

    const QString framework = word(u"meta"_s, u"framework"_s).toLower();
    // XGBoost finds its peers through PyTorch's variables.
    spec.framework = framework == u"tensorflow" ? Framework::TensorFlow : Framework::PyTorch;
    if (!QStringList{u"tensorflow"_s, u"pytorch"_s, u"xgboost"_s}.contains(framework))
        reader.fail(under(meta, u"framework"_s), Tr::tr("Use TensorFlow, PyTorch or XGBoost."));

    spec.runner = framework == u"xgboost" ? Operator::None : Operator::Automatic;

    spec.image = word(u"environment"_s, u"image"_s);
    if (spec.image.isEmpty())
        spec.image = word(u"environment"_s, u"dockerImage"_s);
    readCode(reader, spec);

    const QList<Variable> shared = variablesAt(reader, meta);
    for (const QString &key : keysOf(reader.object({u"spec"_s}))) {
        const Role role = readRole(reader, key, shared, line);
        if (role.replicas > 0)
            spec.roles.append(role);
        if (spec.forRole(role).image.isEmpty())
            reader.fail({u"environment"_s, u"image"_s},
                        Tr::tr("Give the image. A registered environment's name is not enough."));
    }
    if (spec.roles.isEmpty())
        reader.fail({u"spec"_s}, Tr::tr("Give at least one role, such as Worker."));

    if (!reader.fault().isEmpty())
        return badInput(reader.fault());
    if (const QStringList unread = reader.unread(); !unread.isEmpty())
        line.warnings.append(Tr::tr("These fields have no effect here: %1.").arg(oneLine(unread.join(u", "))));
    return ImportedFile{ImportedFile::Experiment, line};
}

JobSpec withLogsVolume(JobSpec spec, const ClusterFacts &facts)
{
    if (logVolumeIndex(spec) >= 0 || spec.logDir != logsPath)
        return spec;
    const QString name = toLabelName(spec.name + "-logs"_L1);
    spec.volumes.append(
        facts.claim(name) ? Volume{Volume::Claim, name, logsPath}
                          : Volume{.kind = Volume::NewClaim, .source = name, .mountPath = logsPath, .size = u"10Gi"_s});
    return spec;
}

} // namespace gpuperch
