#include "k8s/jobs/jobdetails.h"

#include "k8s/jobs/jobrow.h"
#include "models/text.h"

namespace gpuperch::k8s {
namespace {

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

JobDetails jobDetails(const JobReplies &replies)
{
    JsonParser parser;
    const JsonView object = parser.parse(replies.job);
    const JobRecord record = JobRecord::decode(object);
    const std::vector<PodRecord> podRecords = decodeList<PodRecord>(replies.pods);
    const std::vector<EventRecord> eventRecords = decodeList<EventRecord>(replies.warnings);

    Events events;
    for (const EventRecord &event : eventRecords)
        events.push_back(&event);
    const EventLookup eventsAbout = lookupIn(events);

    JobDetails details{.bucket = record.bucket};
    const auto rowOf = [&](const JobRecord &job) {
        Pods pods;
        for (const PodRecord &pod : podRecords) {
            if (pod.ownerUid != job.uid)
                continue;
            pods.push_back(&pod);
            details.replicas.append({pod.name, pod.node, progressOf(pod, eventsAbout)});
        }
        return jobRow(job, replies.pods.isEmpty() ? nullptr : &pods, eventsAbout);
    };
    details.job = rowOf(record);
    for (const JobRecord &part : decodeList<JobRecord>(replies.group)) {
        if (part.leadUid == record.uid)
            absorb(details.job, rowOf(part), part.role);
    }
    readTemplate(object["spec"]["template"]["spec"], details);
    return details;
}

} // namespace gpuperch::k8s
