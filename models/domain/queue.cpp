#include "models/domain/queue.h"

#include "base/quantity.h"

namespace gpuperch {

QString QueueQuota::text() const
{
    const bool isInBytes =
        resource.endsWith("memory"_L1) || resource.endsWith("storage"_L1) || resource.contains("hugepages-"_L1);
    const auto number = [isInBytes](qint64 amount) {
        return QString::number(std::round(Quantity{amount}.toDouble() / (isInBytes ? 1 << 30 : 1) * 100) / 100, 'g',
                               12);
    };
    QString unit = resource == u"nvidia.com/gpu" || resource == u"yarn.io/gpu" ? Tr::tr("GPUs")
                   : resource == u"cpu"                                        ? Tr::tr("CPUs")
                                                                               : resource;
    if (isInBytes)
        unit = Tr::tr("GiB of %1").arg(unit);
    const QString inUse = number(onNodes.value_or(used));
    const QString text = limit ? Tr::tr("%1 of %2 %3").arg(inUse, number(*limit), unit) : u"%1 %2"_s.arg(inUse, unit);
    return borrowed > 0 ? Tr::tr("%1, %2 borrowed").arg(text, number(borrowed)) : text;
}

double QueueQuota::reserved() const
{
    return Quantity{used - onNodes.value_or(used)}.toDouble();
}

QString QueueQuota::reservedText() const
{
    return Tr::tr("%1 more reserved by jobs that wait for a node").arg(reserved());
}

QString Waiter::title() const
{
    return job.nameSpace.isEmpty() ? job.name : job.nameSpace + u'/' + job.name;
}

QString Queue::title() const
{
    if (kind == Scheduler)
        return Tr::tr("Scheduler");
    return nameSpace.isEmpty() || name.isEmpty() ? nameSpace + name : nameSpace + u'/' + name;
}

QString Queue::kindTitle() const
{
    switch (kind) {
    case Quota:
        return Tr::tr("Quota");
    case KueueLocal:
        return Tr::tr("Local queue");
    case KueueCluster:
        return Tr::tr("Cluster queue");
    case Kai:
        return Tr::tr("KAI queue");
    case Volcano:
        return Tr::tr("Volcano queue");
    case Capacity:
        return Tr::tr("Capacity queue");
    case Scheduler:
        return Tr::tr("Line for nodes");
    }
    Q_UNREACHABLE();
}

QString Queue::kindName() const
{
    switch (kind) {
    case Quota:
        return u"quota"_s;
    case KueueLocal:
        return u"localqueue"_s;
    case KueueCluster:
        return u"clusterqueue"_s;
    case Kai:
        return u"kai"_s;
    case Volcano:
        return u"volcano"_s;
    case Capacity:
        return u"capacity"_s;
    case Scheduler:
        return u"scheduler"_s;
    }
    Q_UNREACHABLE();
}

QString Queue::stageOf(const Waiter &waiter) const
{
    if (kind == Scheduler)
        return waiter.isAdmitted ? Tr::tr("Admitted, waiting for a node") : Tr::tr("Waiting for a node");
    return kind == Quota ? Tr::tr("Waiting for quota") : Tr::tr("Waiting in the queue");
}

QString ordinalText(int position)
{
    switch (position / 10 % 10 == 1 ? 0 : position % 10) {
    case 1:
        return Tr::tr("%1st").arg(position);
    case 2:
        return Tr::tr("%1nd").arg(position);
    case 3:
        return Tr::tr("%1rd").arg(position);
    default:
        return Tr::tr("%1th").arg(position);
    }
}

} // namespace gpuperch
