#include "models/submit/draftformat.h"

#include "models/submit/secrets.h"
#include "models/text.h"

#include <QJsonArray>

namespace gpuperch {

namespace {

// The stored keys. They stay as they are, whatever becomes of the members' names.

void listFields(Volume &it, const auto &field)
{
    field("kind"_L1, it.kind);
    field("source"_L1, it.source);
    field("mountPath"_L1, it.mountPath);
    field("readOnly"_L1, it.readOnly);
    field("server"_L1, it.server);
    field("size"_L1, it.size);
    field("storageClass"_L1, it.storageClass);
    field("access"_L1, it.access);
    field("isEphemeral"_L1, it.isEphemeral);
    field("secret"_L1, it.secret);
    field("user"_L1, it.user);
    field("password"_L1, it.password);
    field("branch"_L1, it.branch);
    field("revision"_L1, it.revision);
    field("folder"_L1, it.folder);
    field("image"_L1, it.image);
}

void listFields(Variable &it, const auto &field)
{
    field("name"_L1, it.name);
    field("value"_L1, it.value);
}

void listFields(SecretVariable &it, const auto &field)
{
    field("name"_L1, it.name);
    field("secret"_L1, it.secret);
    field("key"_L1, it.key);
}

void listFields(Port &it, const auto &field)
{
    field("outer"_L1, it.outer);
    field("container"_L1, it.container);
}

void listFields(BucketAccess &it, const auto &field)
{
    field("secret"_L1, it.secret);
    field("endpoint"_L1, it.endpoint);
}

void listFields(Extras &it, const auto &field)
{
    field("gpuMemory"_L1, it.gpuMemory);
    field("migProfile"_L1, it.migProfile);
    field("gpuResource"_L1, it.gpuResource);
    field("nodeSelector"_L1, it.nodeSelector);
    field("priority"_L1, it.priority);
    field("resources"_L1, it.resources);
    field("labels"_L1, it.labels);
    field("annotations"_L1, it.annotations);
    field("queue"_L1, it.queue);
    field("isPreemptible"_L1, it.isPreemptible);
    field("nodeType"_L1, it.nodeType);
    field("nodePools"_L1, it.nodePools);
    field("tolerations"_L1, it.tolerations);
    field("preferredTopologyKey"_L1, it.preferredTopologyKey);
    field("requiredTopologyKey"_L1, it.requiredTopologyKey);
    field("completions"_L1, it.completions);
    field("parallelism"_L1, it.parallelism);
    field("timeToLive"_L1, it.timeToLive);
    field("capabilities"_L1, it.capabilities);
    field("supplementalGroups"_L1, it.supplementalGroups);
    field("allowsEscalation"_L1, it.allowsEscalation);
    field("preventsEscalation"_L1, it.preventsEscalation);
    field("hasHomeDir"_L1, it.hasHomeDir);
    field("sharesHostIpc"_L1, it.sharesHostIpc);
    field("sharesHostNetwork"_L1, it.sharesHostNetwork);
    field("seesNewMounts"_L1, it.seesNewMounts);
    field("keepsInputOpen"_L1, it.keepsInputOpen);
    field("hasTerminal"_L1, it.hasTerminal);
}

void listFields(HadoopOptions &it, const auto &field)
{
    field("user"_L1, it.user);
    field("domain"_L1, it.domain);
    field("principal"_L1, it.principal);
    field("keytab"_L1, it.keytab);
    field("remoteConf"_L1, it.remoteConf);
    field("isSecure"_L1, it.isSecure);
    field("isDistributed"_L1, it.isDistributed);
}

void listFields(Origin &it, const auto &field)
{
    field("text"_L1, it.text);
    field("name"_L1, it.name);
    field("logDir"_L1, it.logDir);
    // Version 1 has this key, on which nothing depends.
    bool isNeeded = false; // NOLINT(misc-const-correctness): restoring writes to it.
    field("isNeeded"_L1, isNeeded);
}

void listFields(CopySource &it, const auto &field)
{
    field("name"_L1, it.name);
    field("logDir"_L1, it.logDir);
    field("paths"_L1, it.paths);
    field("otherPaths"_L1, it.otherPaths);
    field("numberedName"_L1, it.numberedName);
    field("sharesOutput"_L1, it.sharesOutput);
}

void listFields(Role &it, const auto &field)
{
    field("name"_L1, it.name);
    field("replicas"_L1, it.replicas);
    field("image"_L1, it.image);
    field("command"_L1, it.command);
    field("environment"_L1, it.environment);
    field("gpus"_L1, it.gpus);
    field("cpu"_L1, it.cpu);
    field("memory"_L1, it.memory);
    field("resources"_L1, it.resources);
}

void listFields(JobSpec &it, const auto &field)
{
    field("type"_L1, it.type);
    field("name"_L1, it.name);
    field("namespace"_L1, it.nameSpace);
    field("image"_L1, it.image);
    field("words"_L1, it.words);
    field("replacesEntrypoint"_L1, it.replacesEntrypoint);
    field("workingDir"_L1, it.workingDir);
    field("environment"_L1, it.environment);
    field("gpus"_L1, it.gpus);
    field("cpu"_L1, it.cpu);
    field("cpuLimit"_L1, it.cpuLimit);
    field("memory"_L1, it.memory);
    field("memoryLimit"_L1, it.memoryLimit);
    field("hasSharedMemory"_L1, it.hasSharedMemory);
    field("sharedMemorySize"_L1, it.sharedMemorySize);
    field("volumes"_L1, it.volumes);
    field("ports"_L1, it.ports);
    field("serviceType"_L1, it.serviceType);
    field("hasBoard"_L1, it.hasBoard);
    field("logDir"_L1, it.logDir);
    field("boardImage"_L1, it.boardImage);
    field("bucket"_L1, it.bucket);
    field("pullSecret"_L1, it.pullSecret);
    field("pullPolicy"_L1, it.pullPolicy);
    field("secretEnvironment"_L1, it.secretEnvironment);
    field("user"_L1, it.user);
    field("group"_L1, it.group);
    field("fsGroup"_L1, it.fsGroup);
    field("retries"_L1, it.retries);
    field("timeLimit"_L1, it.timeLimit);
    field("extras"_L1, it.extras);
    field("framework"_L1, it.framework);
    field("runner"_L1, it.runner);
    field("roles"_L1, it.roles);
    field("origin"_L1, it.origin);
    field("hadoop"_L1, it.hadoop);
    field("sweep"_L1, it.sweep);
    field("copied"_L1, it.copied);
    field("reads"_L1, it.reads);
    field("writes"_L1, it.writes);
}

void listFields(SavedDraft &it, const auto &field)
{
    field("context"_L1, it.context);
    field("job"_L1, it.spec);
    field("unreadCommand"_L1, it.unreadCommand);
    field("unreadExtras"_L1, it.unreadExtras);
}

// In the order of their values.

QStringList storedNames(JobType)
{
    return u"training interactive"_s.split(u' ');
}

QStringList storedNames(Volume::Kind)
{
    return u"claim newClaim hostPath nfs smb bucket git"_s.split(u' ');
}

QStringList storedNames(AccessMode)
{
    return u"oneNode manyNodes manyReaders onePod"_s.split(u' ');
}

QStringList storedNames(ServiceType)
{
    return u"none portForward nodePort loadBalancer ingress"_s.split(u' ');
}

QStringList storedNames(Framework)
{
    return u"tensorflow pytorch"_s.split(u' ');
}

QStringList storedNames(Operator)
{
    return u"automatic kubeflow none"_s.split(u' ');
}

template <typename T>
concept StoredList = std::same_as<T, QList<typename T::value_type>>;

template <typename T>
QJsonValue stored(const T &value)
{
    if constexpr (std::is_enum_v<T>) {
        return storedNames(value).at(static_cast<int>(value));
    } else if constexpr (std::is_arithmetic_v<T> || std::same_as<T, QString>) {
        return value;
    } else if constexpr (std::same_as<T, std::optional<Origin>>) {
        return value ? stored(*value) : QJsonValue();
    } else if constexpr (StoredList<T>) {
        QJsonArray array;
        for (const auto &item : value)
            array.append(stored(item));
        return array;
    } else {
        QJsonObject object;
        // The one list of fields serves restoring too, so it wants a value that it may change.
        T fields = value;
        listFields(fields, [&object](QLatin1StringView key, const auto &member) { object[key] = stored(member); });
        return object;
    }
}

/// False if `json` holds anything that `value` does not take. A key that is left out keeps its default.
template <typename T>
bool restore(const QJsonValue &json, T &value)
{
    if constexpr (std::is_enum_v<T>) {
        const qsizetype index = storedNames(value).indexOf(json.toString());
        value = static_cast<T>(std::max<qsizetype>(index, 0));
        return index >= 0;
    } else if constexpr (std::is_arithmetic_v<T> || std::same_as<T, QString>) {
        value = json.toVariant().value<T>();
        return QJsonValue(value) == json;
    } else if constexpr (std::same_as<T, std::optional<Origin>>) {
        return json.isNull() || restore(json, value.emplace());
    } else if constexpr (StoredList<T>) {
        return json.isArray() && std::ranges::all_of(json.toArray(), [&value](const QJsonValue &item) {
                   return restore(item, value.emplace_back());
               });
    } else {
        QJsonObject unread = json.toObject();
        listFields(value, [&unread](QLatin1StringView key, auto &member) {
            if (unread.contains(key) && restore(unread.value(key), member))
                unread.remove(key);
        });
        return json.isObject() && unread.isEmpty();
    }
}

} // namespace

SavedDraft withoutSecrets(SavedDraft draft)
{
    draft.spec = withoutSecrets(draft.spec);
    return draft;
}

QJsonObject draftToJson(const SavedDraft &draft)
{
    QJsonObject file = stored(draft).toObject();
    file["version"_L1] = draftVersion;
    return file;
}

std::optional<SavedDraft> draftFromJson(const QJsonObject &file)
{
    QJsonObject fields = file;
    SavedDraft draft;
    const bool isWhole = fields.take("version"_L1) == draftVersion && fields.contains("context"_L1)
                         && fields.contains("job"_L1) && restore(fields, draft);
    const auto isPossible = [](const Role &role) { return role.replicas >= 0 && role.replicas <= maxReplicas; };
    return isWhole && std::ranges::all_of(draft.spec.roles, isPossible) ? std::optional(draft) : std::nullopt;
}

} // namespace gpuperch
