#include "k8s/jobs/jobdetails.h"

#include "base/json.h"
#include "base/text.h"
#include "base/yamlwriter.h"
#include "k8s/manifests/parameterservers.h"
#include "k8s/manifests/runwiring.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"
#include "k8s/rows/jobrow.h"
#include "models/formats/imports/templateformat.h"
#include "models/rules/input/secrets.h"
#include "models/rules/input/sweepvalues.h"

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
    if (const JsonView share = volume["csi"]["volumeAttributes"]["source"]; share.exists())
        return share.string();
    if (volume["emptyDir"].exists())
        return volume["emptyDir"]["medium"].utf8() == "Memory" ? Tr::tr("memory") : Tr::tr("scratch space");
    return volume["name"].string();
}

bool isShared(const JsonView &volume)
{
    return volume["persistentVolumeClaim"].exists() || volume["hostPath"].exists() || volume["nfs"].exists()
           || volume["csi"]["volumeAttributes"]["source"].exists();
}

QString amountText(const JsonView &container, std::string_view resource)
{
    const QString request = container["resources"]["requests"][resource].string();
    const QString limit = container["resources"]["limits"][resource].string();
    if (request.isEmpty() || limit.isEmpty() || request == limit)
        return request.isEmpty() ? limit : request;
    return Tr::tr("%1, up to %2").arg(request, limit);
}

void readTemplate(const JsonView &pod, JobDetails &details)
{
    const JsonView podSpec = pod["spec"];
    const JsonView main = mainContainerOf(pod);
    const bool isRun = !details.job.runDir.isEmpty();
    for (const JsonView &variable : main["env"].items()) {
        const Variable plain{variable["name"].string(), variable["value"].string()};
        if (variable["value"].exists())
            details.variables.insert(plain.name, shownValueOf(plain));
    }
    details.command =
        withVariablesShown(withoutWaitForServers(isRun ? main["args"].strings() : wordsOf(main)), details.variables);
    details.workingDir = isRun ? details.job.runDir : main["workingDir"].string();
    details.cpu = amountText(main, "cpu");
    details.memory = amountText(main, "memory");
    for (const JsonView &mount : main["volumeMounts"].items()) {
        for (const JsonView &volume : podSpec["volumes"].items()) {
            if (volume["name"].utf8() == mount["name"].utf8() && volume["name"].string() != runCodeVolume)
                details.mounts.append({sourceText(volume), mount["mountPath"].string(), mount["readOnly"].boolean(),
                                       mount["subPath"].string(), isShared(volume) && !mount["subPathExpr"].exists()});
        }
    }
}

} // namespace

JobDetails jobDetails(const QByteArray &workload)
{
    JsonParser parser;
    const JsonView view = parser.parse(workload);
    const JobRecord record = JobRecord::decode(view);
    JobDetails details{.job = jobRow(record, nullptr, {}), .bucket = record.bucket};
    readTemplate(mainPodOf(podSetsOf(view, *record.kind)), details);

    // The server's record of who wrote which field is longer than the rest, and kubectl hides it too.
    Json object = asObject(parseJson(workload));
    removeAt(object, "metadata.managedFields");
    details.manifest = toYaml(object);
    details.manifestJson = QString::fromUtf8(jsonBytes(object, JsonLayout::Indented));
    return details;
}

} // namespace gpuperch::k8s
