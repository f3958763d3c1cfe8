#include "base/text.h"
#include "models/formats/telemetry/kubestate.h"
#include "models/formats/telemetry/prometheus.h"

namespace gpuperch::prometheus {
namespace {

// The names that isGpuResource() takes, as kube-state-metrics spells them.
constexpr auto gpuRequests =
    "kube_pod_container_resource_requests{resource=~'.+_com_gpu|gpu_intel_com_(i915|xe)|habana_ai_gaudi|google_com_tpu|"
    "aws_amazon_com_neuron(device)?|nvidia_com_(?i:(g[abhpv]|[abhklptv])[0-9]{1,4}[a-z]{0,2}(_.*)?|"
    "(rtx|gtx|tesla|titan|quadro|geforce).*)',resource!~'.+_shared'}"_L1;

// Unless a scrape honours labels, Prometheus moves those that clash with the target's own to "exported_".
constexpr auto podAndNodeLabels = "uid,namespace,exported_namespace,pod,exported_pod,node,exported_node"_L1;
constexpr auto jobNameLabels = "namespace,exported_namespace,job_name"_L1;
constexpr auto deviceLabels = "Hostname,hostname,gpu,UUID,GPU_I_ID"_L1;
constexpr auto holderLabels = "exported_namespace,pod_namespace,namespace,exported_pod,pod_name,pod"_L1;

} // namespace

QString coverageQuery()
{
    return u"count(kube_node_info)"_s;
}

// Range functions read one series at a time. Only the last three figures need a value at every step, and they are of
// GPUs alone. `max` drops the copies from a second kube-state-metrics, or from one that has restarted.
QString podsQuery(const Slice &slice)
{
    const QString whole = u"[%1s]"_s.arg(slice.period.seconds());
    const auto stepping = [&slice](qint64 step) { return u"[%1s:%2s]"_s.arg(slice.period.seconds()).arg(step); };
    const auto highest = [&whole](const QString &labels, const QString &metric) {
        return u"max by (%1) (max_over_time(%2%3))"_s.arg(labels, metric, whole);
    };
    const QString ofGpuPods = " and on (uid) "_L1 + highest(u"uid"_s, gpuRequests);
    const QString use = u"max by (%1,%2) (%3)"_s.arg(deviceLabels, holderLabels, useExpression(u"%1"_s));
    // The figure of a shared card says nothing of one pod on it.
    const QString ownUse = u"(%1 unless on (%2) (count by (%2) (%1) > 1))"_s.arg(use, deviceLabels);
    const QList<std::pair<QString, QString>> figures{
        {u"hasRequests"_s, u"count(count_over_time(kube_pod_container_resource_requests%1))"_s.arg(whole)},
        {u"hasStarts"_s, uR"(count(count_over_time(kube_pod_start_time{uid!=""}%1)))"_s.arg(whole)},
        {u"gpus"_s, u"sum by (%1) (%2)"_s.arg(podAndNodeLabels,
                                              highest(podAndNodeLabels + ",container,resource"_L1, gpuRequests))},
        {u"start"_s, highest(u"uid"_s, u"kube_pod_start_time"_s) + ofGpuPods},
        {u"completion"_s, highest(u"uid"_s, u"kube_pod_completion_time"_s) + ofGpuPods},
        {u"endedShare"_s,
         uR"(max by (uid) (avg_over_time(kube_pod_status_phase{phase=~"Succeeded|Failed"}%1)))"_s.arg(whole)
             + ofGpuPods},
        {u"creator"_s, highest(u"uid,created_by_name"_s, u"kube_pod_info"_s) + ofGpuPods},
        {u"lastCreation"_s, highest(jobNameLabels, u"kube_job_created"_s)},
        {u"firstCreation"_s, u"min by (%1) (min_over_time(kube_job_created%2))"_s.arg(jobNameLabels, whole)},
        {u"owner"_s, highest(jobNameLabels + ",annotation_gpuperch_owner"_L1,
                             uR"(kube_job_annotations{annotation_gpuperch_owner!=""})"_s)},
        {u"model"_s, highest(u"node,exported_node,label_nvidia_com_gpu_product,label_amd_com_gpu_product_name,"
                             "label_cloud_google_com_gke_accelerator"_s,
                             u"kube_node_labels"_s)},
        {u"seen"_s,
         u"max by (uid,node,exported_node) (max_over_time(timestamp(%1)%2))"_s.arg(gpuRequests, stepping(slice.step))},
        {u"busy"_s, u"sum by (%1) (sum_over_time((%2 > bool %3)%4))"_s.arg(
                        holderLabels, ownUse, QString::number(idleUse), stepping(slice.useStep()))},
        {u"idle"_s, u"sum by (%1) (sum_over_time((%2 <= bool %3)%4))"_s.arg(
                        holderLabels, ownUse, QString::number(idleUse), stepping(slice.useStep()))},
    };
    QStringList parts;
    for (const auto &[name, expression] : figures)
        parts.append(uR"(label_replace(%1, "figure", "%2", "", ""))"_s.arg(expression, name));
    return parts.join(" or "_L1);
}

} // namespace gpuperch::prometheus
