#include "models/storage/draftformat.h"

#include "base/text.h"
#include "models/formats/imports/servicespec.h"
#include "models/rules/input/secrets.h"
#include "models/rules/output/copies.h"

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
    for (const ExtraFlag &flag : extraFlags)
        std::visit([&](auto member) { field(flag.name(), it.*member); }, flag.member);
}

void listFields(HadoopOptions &it, const auto &field)
{
    field("user"_L1, it.user);
    field("domain"_L1, it.domain);
    field("principal"_L1, it.principal);
    field("keytab"_L1, it.keytab);
    field("remoteConf"_L1, it.remoteConf);
    field("isSecure"_L1, it.isSecure);
    field("network"_L1, it.network);
    field("isDistributed"_L1, it.isDistributed);
}

void listFields(Origin &it, const auto &field)
{
    field("text"_L1, it.text);
    field("name"_L1, it.name);
    field("logDir"_L1, it.logDir);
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

void listFields(Code &it, const auto &field)
{
    field("folder"_L1, it.folder);
    field("includes"_L1, it.includes);
    field("requirements"_L1, it.requirements);
    field("hash"_L1, it.hash);
    field("commit"_L1, it.commit);
    field("requirementsHash"_L1, it.requirementsHash);
    field("base"_L1, it.base);
    field("originalRunDir"_L1, it.originalRunDir);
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
    field("code"_L1, it.code);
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
Json stored(const T &value)
{
    if constexpr (std::is_enum_v<T>) {
        return storedNames(value).at(static_cast<int>(value));
    } else if constexpr (std::is_arithmetic_v<T> || std::same_as<T, QString>) {
        return value;
    } else if constexpr (std::same_as<T, std::optional<Origin>>) {
        return value ? stored(*value) : Json();
    } else if constexpr (StoredList<T>) {
        JsonArray array;
        for (const auto &item : value)
            array.push_back(stored(item));
        return array;
    } else {
        Json object = Json::object();
        // The one list of fields serves restoring too, so it wants a value that it may change.
        T fields = value;
        listFields(fields,
                   [&object](QAnyStringView key, const auto &member) { object[jsonKey(key)] = stored(member); });
        return object;
    }
}

/// False if `json` holds anything that `value` does not take. A key that is left out keeps its default.
template <typename T>
bool restore(const Json &json, T &value)
{
    if constexpr (std::is_enum_v<T>) {
        const qsizetype index = storedNames(value).indexOf(asText(json));
        value = static_cast<T>(std::max<qsizetype>(index, 0));
        return index >= 0;
    } else if constexpr (std::same_as<T, QString>) {
        value = asText(json);
        return json.is_string();
    } else if constexpr (std::same_as<T, bool>) {
        value = asBool(json);
        return json.is_boolean();
    } else if constexpr (std::same_as<T, int>) {
        value = asInt(json);
        return json == value;
    } else if constexpr (std::same_as<T, std::optional<Origin>>) {
        return json.is_null() || restore(json, value.emplace());
    } else if constexpr (StoredList<T>) {
        return json.is_array()
               && std::ranges::all_of(json, [&value](const Json &item) { return restore(item, value.emplace_back()); });
    } else {
        size_t taken = 0;
        listFields(value, [&](QAnyStringView key, auto &member) {
            taken += hasMember(json, key) && restore(memberOf(json, key), member) ? 1 : 0;
        });
        return json.is_object() && taken == json.size();
    }
}

// Version 2 stores each rare option under its flag's name, and drops a key on which nothing depends.
void nameExtrasAfterFlags(Json &draft)
{
    // clang-format off
    static const std::map<std::string, std::string> flags{
        {"gpuMemory", "gpu-memory"}, {"migProfile", "mig-profile"},
        {"gpuResource", "gpu-resource"}, {"nodeSelector", "node-selector"},
        {"resources", "extended-resource"}, {"isPreemptible", "preemptible"},
        {"nodePools", "node-pools"}, {"nodeType", "node-type"},
        {"tolerations", "toleration"}, {"preferredTopologyKey", "preferred-pod-topology-key"},
        {"requiredTopologyKey", "required-pod-topology-key"}, {"timeToLive", "ttl-after-finish"},
        {"labels", "label"}, {"annotations", "annotation"},
        {"supplementalGroups", "supplemental-groups"}, {"hasHomeDir", "create-home-dir"},
        {"capabilities", "add-capability"}, {"allowsEscalation", "allow-privilege-escalation"},
        {"preventsEscalation", "prevent-privilege-escalation"}, {"sharesHostIpc", "host-ipc"},
        {"sharesHostNetwork", "host-network"}, {"seesNewMounts", "mount-propagation"},
        {"keepsInputOpen", "stdin"}, {"hasTerminal", "tty"},
    };
    // clang-format on
    removeAt(draft, "job.origin.isNeeded");
    if (!valueAt(draft, "job.extras").is_object())
        return;
    Json renamed = Json::object();
    for (const auto &[key, value] : valueAt(draft, "job.extras").items())
        renamed[flags.contains(key) ? flags.at(key) : key] = value;
    setAt(draft, "job.extras", renamed);
}

// A draft need not say what it is a copy of. Then that is told from its origin, and from a logs directory that was
// made from its name.
JobSpec withCopyRecognised(const JobSpec &saved)
{
    const bool isCopy =
        saved.origin && (!saved.origin->logDir.isEmpty() || !isServiceSpecification(saved.origin->text));
    if (!isCopy || !saved.copied.name.isEmpty())
        return saved;
    JobSpec source = saved;
    source.logDir = saved.origin->logDir.isEmpty() ? saved.logDir : saved.origin->logDir;
    JobSpec copy = asCopy(source);
    if (saved.logDir != source.logDir && !saved.logDir.endsWith(saved.name))
        copy.logDir = saved.logDir;
    copy.copied.sharesOutput = !saved.origin->logDir.isEmpty() && saved.logDir == saved.origin->logDir;
    return copy;
}

} // namespace

SavedDraft withoutSecrets(SavedDraft draft)
{
    draft.spec = withoutSecrets(draft.spec);
    return draft;
}

const JsonFormat &draftFormat()
{
    static const JsonFormat format{{nameExtrasAfterFlags}};
    return format;
}

void to_json(Json &object, const SavedDraft &draft)
{
    object = stored(draft);
}

std::optional<SavedDraft> draftFrom(const Json &object)
{
    SavedDraft draft;
    const bool isWhole = hasMember(object, "context") && hasMember(object, "job") && restore(object, draft);
    if (valueAt(object, "job.copied").is_null())
        draft.spec = withCopyRecognised(draft.spec);
    const auto isPossible = [](const Role &role) { return role.replicas >= 0 && role.replicas <= maxReplicas; };
    return isWhole && std::ranges::all_of(draft.spec.roles, isPossible) ? std::optional(draft) : std::nullopt;
}

} // namespace gpuperch
