#include "k8s/jobs/jobdetails.h"

#include "k8s/jobs/jobrow.h"
#include "models/text.h"

namespace gpuperch::k8s {
namespace {

template <typename Record>
std::vector<Record> decodeList(const QByteArray &list)
{
    JsonParser parser;
    std::vector<Record> records;
    std::ranges::transform(parser.parse(list)["items"].items(), std::back_inserter(records), &Record::decode);
    return records;
}

QString sourceText(const JsonView &volume)
{
    if (volume["persistentVolumeClaim"].exists())
        return volume["persistentVolumeClaim"]["claimName"].string();
    if (volume["hostPath"].exists())
        return volume["hostPath"]["path"].string();
    if (volume["nfs"].exists())
        return volume["nfs"]["server"].string() + u':' + volume["nfs"]["path"].string();
    if (volume["emptyDir"].exists())
        return volume["emptyDir"]["medium"].utf8() == "Memory" ? Tr::tr("memory") : Tr::tr("scratch space");
    return volume["name"].string();
}

QString amountText(const JsonView &container, std::string_view resource)
{
    const QString request = container["resources"]["requests"][resource].string();
    const QString limit = container["resources"]["limits"][resource].string();
    if (request.isEmpty() || limit.isEmpty() || request == limit)
        return request.isEmpty() ? limit : request;
    return Tr::tr("%1, up to %2").arg(request, limit);
}

void readTemplate(const JsonView &podSpec, JobDetails &details)
{
    const std::vector<JsonView> containers = podSpec["containers"].items();
    const JsonView main = containers.empty() ? JsonView() : containers.front();
    details.command = wordsOf(main);
    details.workingDir = main["workingDir"].string();
    details.cpu = amountText(main, "cpu");
    details.memory = amountText(main, "memory");
    for (const JsonView &mount : main["volumeMounts"].items()) {
        for (const JsonView &volume : podSpec["volumes"].items()) {
            if (volume["name"].utf8() == mount["name"].utf8())
                details.mounts.append({sourceText(volume), mount["mountPath"].string(), mount["readOnly"].boolean()});
        }
    }
}

} // namespace

JobDetails jobDetails(const QByteArray &job, const QByteArray &podList, const QByteArray &eventList)
{
    JsonParser parser;
    const JsonView object = parser.parse(job);
    const JobRecord record = JobRecord::decode(object);
    const std::vector<PodRecord> podRecords = decodeList<PodRecord>(podList);
    const std::vector<EventRecord> eventRecords = decodeList<EventRecord>(eventList);

    Events events;
    for (const EventRecord &event : eventRecords)
        events.push_back(&event);
    const EventLookup eventsAbout = lookupIn(events);

    JobDetails details;
    Pods pods;
    for (const PodRecord &pod : podRecords) {
        if (pod.ownerUid != record.uid)
            continue;
        pods.push_back(&pod);
        details.replicas.append({pod.name, pod.node, progressOf(pod, eventsAbout)});
    }
    details.job = jobRow(record, podList.isEmpty() ? nullptr : &pods, eventsAbout);
    readTemplate(object["spec"]["template"]["spec"], details);
    return details;
}

} // namespace gpuperch::k8s
