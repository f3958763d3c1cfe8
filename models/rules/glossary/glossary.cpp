#include "models/rules/glossary/glossary.h"

#include "base/text.h"

#include <QHash>
#include <QMap>
#include <QRegularExpression>

namespace gpuperch {

const QList<Term> &glossary()
{
    // The spellings are translated too, since they are looked for in translated text.
    // clang-format off
    static const QList<Term> table{
        {Tr::tr("Claim"), Tr::tr("A piece of the cluster's storage that is reserved for you. Its files outlive the jobs that use it."), Tr::tr("claim|claims|PVC|PersistentVolumeClaim")},
        {Tr::tr("Container"), Tr::tr("One running program with its own files, started from an image."), Tr::tr("container|containers")},
        {Tr::tr("Cordon"), Tr::tr("To close a node to new work. What runs there already carries on."), Tr::tr("cordon|cordoned|uncordon")},
        {Tr::tr("Drain"), Tr::tr("To close a node to new work and move everything off it, usually for repairs."), Tr::tr("drain|drained|draining")},
        {Tr::tr("Eviction"), Tr::tr("The cluster stops a pod to get its room back, or to empty its node."), Tr::tr("eviction|evictions|evict|evicts|evicted")},
        {Tr::tr("Host path"), Tr::tr("A folder on the node's own disk. Many clusters forbid it, since it shows other people's files."), Tr::tr("host path|host paths|hostPath")},
        {Tr::tr("Image"), Tr::tr("A packaged system with the programs and libraries that a job needs, such as Python and PyTorch."), Tr::tr("image|images")},
        {Tr::tr("Kubeconfig"), Tr::tr("A file with a cluster's address and your key to it. Keep it as private as a password."), Tr::tr("kubeconfig|kubeconfigs")},
        {Tr::tr("Namespace"), Tr::tr("One person's or team's part of the cluster, with its own jobs, volumes and limits."), Tr::tr("namespace|namespaces")},
        {Tr::tr("Node"), Tr::tr("One of the computers that make up the cluster."), Tr::tr("node|nodes")},
        {Tr::tr("Pod"), Tr::tr("One running copy of a job's program, on one node. A job gets a new pod each time that it starts."), Tr::tr("pod|pods")},
        {Tr::tr("Preemption"), Tr::tr("The cluster stops a job to give its GPUs to one with a higher priority."), Tr::tr("preemption|preempt|preempted|preemptible")},
        {Tr::tr("Quota"), Tr::tr("The most that a namespace or a queue may use at one time, such as one GPU. Further jobs wait for room."), Tr::tr("quota|quotas|ResourceQuota")},
        {Tr::tr("Scheduler"), Tr::tr("The part of the cluster that chooses a node for each pod."), Tr::tr("scheduler")},
        {Tr::tr("Secret"), Tr::tr("A password or a key that the cluster keeps, and hands to the jobs that name it."), Tr::tr("secret|secrets")},
        {Tr::tr("Service account"), Tr::tr("The identity under which a job's program may talk to the cluster."), Tr::tr("service account|service accounts")},
        {Tr::tr("Storage class"), Tr::tr("A kind of storage that the cluster offers, such as fast local disks or shared network ones."), Tr::tr("storage class|storage classes")},
        {Tr::tr("Taint"), Tr::tr("A mark on a node that keeps jobs off it, unless they have a matching toleration."), Tr::tr("taint|taints|tainted")},
        {Tr::tr("Toleration"), Tr::tr("A job's permission to run on nodes that have a certain taint."), Tr::tr("toleration|tolerations|tolerate|tolerates|tolerated")},
        {Tr::tr("Volume"), Tr::tr("Storage that a job sees as a folder. What it writes anywhere else is lost when it ends."), Tr::tr("volume|volumes")},
    };
    // clang-format on
    return table;
}

QList<Term> termsIn(const QString &text)
{
    static const QList<QRegularExpression> patterns = [] {
        QList<QRegularExpression> all;
        for (const Term &term : glossary())
            all.emplace_back(uR"((?<![\w./=-])(%1)(?![\w/=-]|\.\w))"_s.arg(term.spellings),
                             QRegularExpression::CaseInsensitiveOption
                                 | QRegularExpression::UseUnicodePropertiesOption);
        return all;
    }();
    QMultiMap<qsizetype, Term> byPosition;
    for (qsizetype index = 0; index < patterns.size(); ++index) {
        if (const qsizetype position = text.indexOf(patterns[index]); position >= 0)
            byPosition.insert(position, glossary()[index]);
    }
    return byPosition.values();
}

QString eventTitleOf(const QString &reason)
{
    static const QHash<QString, QString> titles{{u"SuccessfulCreate"_s, Tr::tr("Pod created")},
                                                {u"FailedCreate"_s, Tr::tr("Pod refused")},
                                                {u"FailedScheduling"_s, Tr::tr("No node yet")},
                                                {u"Scheduled"_s, Tr::tr("Given a node")},
                                                {u"Pulling"_s, Tr::tr("Fetching the image")},
                                                {u"Pulled"_s, Tr::tr("Image ready")},
                                                {u"Created"_s, Tr::tr("Container ready")},
                                                {u"FailedMount"_s, Tr::tr("No storage yet")},
                                                {u"FailedAttachVolume"_s, Tr::tr("No storage yet")},
                                                {u"BackOff"_s, Tr::tr("Will try again")},
                                                {u"Killing"_s, Tr::tr("Stopping")},
                                                {u"SuccessfulDelete"_s, Tr::tr("Pod removed")},
                                                {u"BackoffLimitExceeded"_s, Tr::tr("Gave up")},
                                                {u"DeadlineExceeded"_s, Tr::tr("Out of time")}};
    return titles.value(reason, reason);
}

} // namespace gpuperch
