#pragma once

#include "models/domain/names.h"
#include "models/domain/optionlist.h"

#include <QStringList>

#include <array>
#include <variant>

namespace gpuperch {

/// The options that few jobs need. The wizard edits them as flags.
struct Extras
{
    QString gpuMemory;
    QString migProfile;
    QString gpuResource;      ///< What JobSpec::gpus counts, if not nvidia.com/gpu.
    QStringList nodeSelector; ///< KEY=VALUE.
    QStringList avoidedNodes;
    QString priority;
    QStringList resources;   ///< NAME=VALUE.
    QStringList labels;      ///< KEY=VALUE.
    QStringList annotations; ///< KEY=VALUE.

    QString queue;
    bool isPreemptible = false;
    QString nodeType;
    QString nodePools;
    QStringList tolerations; ///< See parseToleration().
    QString preferredTopologyKey;
    QString requiredTopologyKey;

    QString completions;
    QString parallelism;
    QString timeToLive;
    QString steps;

    QStringList configMaps;    ///< See parseObjectMount().
    QStringList secretVolumes; ///< See parseObjectMount().

    QString serviceAccount;
    QString runtimeClass;
    QStringList capabilities;
    QString supplementalGroups;
    bool allowsEscalation = false;
    bool preventsEscalation = false;
    bool hasHomeDir = false;
    bool sharesHostIpc = false;
    bool sharesHostNetwork = false;
    bool seesNewMounts = false;
    bool keepsInputOpen = false;
    bool hasTerminal = false;

    bool operator==(const Extras &) const = default;
};

/// The flag of `submit` for one member of Extras. Its row gives the parsing, the help, the exported command, the key
/// in a draft and the validation, so a new option is a member above, a row below, and its use in a back end.
struct ExtraFlag
{
    const char *names;     ///< Separated by spaces. The first is also its key in drafts, so it never changes.
    const char *valueName; ///< Empty for a switch.
    const char *help;
    std::variant<QString Extras::*, QStringList Extras::*, bool Extras::*> member; ///< A list's flag repeats.
    bool (*accepts)(const QString &value) = nullptr;                               ///< Null if any value will do.
    const char *example = ""; ///< Shown beside a value that is not accepted.

    [[nodiscard]] QString name() const;
    /// Returns the flag's values in `extras`; a switch has none.
    [[nodiscard]] QStringList valuesIn(const Extras &extras) const;
};

// clang-format off
inline constexpr auto extraFlags = std::to_array<ExtraFlag>({
    {"gpu-memory", "SIZE", QT_TRANSLATE_NOOP("Tr", "A share of one GPU, by its memory. Needs Run:ai's or KAI's scheduler."), &Extras::gpuMemory, isGpuMemory, QT_TRANSLATE_NOOP("Tr", "4G, and at least 100M")},
    {"mig-profile mig", "PROFILE", QT_TRANSLATE_NOOP("Tr", "A slice of a GPU, such as 1g.5gb."), &Extras::migProfile, isMigProfile, "1g.5gb"},
    {"gpu-resource", "NAME", QT_TRANSLATE_NOOP("Tr", "Which kind of GPU -g counts, if not nvidia.com/gpu; “gpuperch gpus” lists them."), &Extras::gpuResource, isVendorResource, "amd.com/gpu"},
    {"node-selector", "KEY=VALUE", QT_TRANSLATE_NOOP("Tr", "Only nodes with this label, such as that of a GPU model. Repeats."), &Extras::nodeSelector, isUserLabel, "nvidia.com/gpu.product=NVIDIA-L4"},
    {"avoid-node", "NODE", QT_TRANSLATE_NOOP("Tr", "Any node but this one. Repeats."), &Extras::avoidedNodes, isObjectName, "gpu-node-3"},
    {"priority", "CLASS", QT_TRANSLATE_NOOP("Tr", "A PriorityClass or, with --queue, one of Kueue's priorities."), &Extras::priority, isObjectName, "high"},
    {"extended-resource", "NAME=N", QT_TRANSLATE_NOOP("Tr", "Another resource, such as amd.com/gpu=1. Repeats."), &Extras::resources, isResourceAmount, "amd.com/gpu=1"},
    {"queue", "QUEUE", QT_TRANSLATE_NOOP("Tr", "A queue of Kueue, KAI, Volcano or YARN."), &Extras::queue, isLabelValue, "team-a"},
    {"preemptible", "", QT_TRANSLATE_NOOP("Tr", "An interactive job that may be interrupted (preempted). Needs Run:ai's or KAI's scheduler."), &Extras::isPreemptible},
    {"node-pools", "POOLS", QT_TRANSLATE_NOOP("Tr", "Node pools, in order of preference. Needs Run:ai's scheduler."), &Extras::nodePools, isNameList, "'pool-a pool-b'"},
    {"node-type", "TYPE", QT_TRANSLATE_NOOP("Tr", "Only nodes labelled run.ai/type=TYPE."), &Extras::nodeType, isLabelValue, "a100"},
    {"toleration", "OPTIONS", QT_TRANSLATE_NOOP("Tr", "Allow nodes that are reserved with this taint: key=[,operator=][,value=][,effect=][,seconds=]. Repeats."), &Extras::tolerations},
    {"preferred-pod-topology-key", "LABEL", QT_TRANSLATE_NOOP("Tr", "Prefer to run the job's pods on nodes that have the same value of this label."), &Extras::preferredTopologyKey, isLabelKey, "topology.kubernetes.io/zone"},
    {"required-pod-topology-key", "LABEL", QT_TRANSLATE_NOOP("Tr", "Run the job's pods only on nodes that have the same value of this label."), &Extras::requiredTopologyKey, isLabelKey, "topology.kubernetes.io/zone"},
    {"completions", "N", QT_TRANSLATE_NOOP("Tr", "How many pods must succeed."), &Extras::completions, isPositiveCount, "4"},
    {"parallelism", "N", QT_TRANSLATE_NOOP("Tr", "How many pods run at once."), &Extras::parallelism, isPositiveCount, "2"},
    {"steps", "N", QT_TRANSLATE_NOOP("Tr", "The step at which training ends, so that the list can show the time left."), &Extras::steps, isPositiveCount, "10000"},
    {"ttl-after-finish", "TIME", QT_TRANSLATE_NOOP("Tr", "Delete the job, with its TensorBoard, this long after it ends."), &Extras::timeToLive, isDuration, "3h"},
    {"label l", "KEY=VALUE", QT_TRANSLATE_NOOP("Tr", "A label of the job and its pods. Repeats."), &Extras::labels, isUserLabel, QT_TRANSLATE_NOOP("Tr", "team=vision, with a key that is not gpuperch's or the Job's own")},
    {"annotation a", "KEY=VALUE", QT_TRANSLATE_NOOP("Tr", "An annotation of the job and its pods. Repeats."), &Extras::annotations, isUserAnnotation, "note=first-try"},
    {"configmap-volume configmap-map-volume", "OPTIONS", QT_TRANSLATE_NOOP("Tr", "A ConfigMap as a folder: name=,path=. Repeats."), &Extras::configMaps, isObjectMount, "name=recipe,path=/etc/recipe"},
    {"secret-volume", "OPTIONS", QT_TRANSLATE_NOOP("Tr", "A Secret as a folder: name=,path=. Repeats."), &Extras::secretVolumes, isObjectMount, "name=hub,path=/etc/hub"},
    {"service-account", "NAME", QT_TRANSLATE_NOOP("Tr", "The identity (service account) to run as. In a cloud, it may give access to buckets."), &Extras::serviceAccount, isObjectName, "trainer"},
    {"runtime-class", "NAME", QT_TRANSLATE_NOOP("Tr", "The RuntimeClass, such as nvidia on k3s."), &Extras::runtimeClass, isObjectName, "nvidia"},
    {"supplemental-groups", "IDS", QT_TRANSLATE_NOOP("Tr", "Further groups, separated by commas."), &Extras::supplementalGroups, isIdList, "100,200"},
    {"create-home-dir", "", QT_TRANSLATE_NOOP("Tr", "An empty, writable HOME at /home/runai-home."), &Extras::hasHomeDir},
    {"add-capability", "NAME", QT_TRANSLATE_NOOP("Tr", "A Linux capability, such as SYS_PTRACE. Repeats."), &Extras::capabilities, isCapability, "SYS_PTRACE"},
    {"allow-privilege-escalation", "", QT_TRANSLATE_NOOP("Tr", "Let programs such as sudo gain privileges."), &Extras::allowsEscalation},
    {"prevent-privilege-escalation", "", QT_TRANSLATE_NOOP("Tr", "Keep programs from gaining privileges."), &Extras::preventsEscalation},
    {"host-ipc", "", QT_TRANSLATE_NOOP("Tr", "Share the node's IPC namespace."), &Extras::sharesHostIpc},
    {"host-network", "", QT_TRANSLATE_NOOP("Tr", "Share the node's network."), &Extras::sharesHostNetwork},
    {"mount-propagation", "", QT_TRANSLATE_NOOP("Tr", "Let the job see what the node later mounts inside a folder given with -v."), &Extras::seesNewMounts},
    {"stdin", "", QT_TRANSLATE_NOOP("Tr", "Keep the job's standard input open."), &Extras::keepsInputOpen},
    {"tty t", "", QT_TRANSLATE_NOOP("Tr", "Give the job a terminal."), &Extras::hasTerminal},
});
// clang-format on

} // namespace gpuperch
