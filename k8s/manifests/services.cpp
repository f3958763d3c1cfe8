#include "k8s/manifests/services.h"

#include "base/text.h"
#include "k8s/api/resource.h"
#include "k8s/objects/metadata.h"
#include "models/domain/names.h"

#include <QCryptographicHash>

namespace gpuperch::k8s {

QString serviceName(const QString &stem)
{
    const QString name = (stem[0].isLetter() ? stem : "job-"_L1 + stem);
    if (isLabelName(name))
        return name;
    const QByteArray digest = QCryptographicHash::hash(name.toUtf8(), QCryptographicHash::Sha256).toHex();
    return toLabelName(name.left(56)) + u'-' + QString::fromLatin1(digest.first(6));
}

Json serviceFor(const Json &owner, const QString &name, const QString &type, const Json &selector,
                const JsonArray &ports)
{
    return resource::services.object(
        {{u"metadata"_s, dependentMetadata(owner, name)},
         {u"spec"_s, compact({{"type", type}, {"selector", selector}, {"ports", ports}})}});
}

Json headlessServiceFor(const Json &owner, const QString &name, const Json &selector, Members members)
{
    Json service = serviceFor(owner, name, {}, selector, {});
    mergeAt(service, "spec",
            compact({{"clusterIP", u"None"_s}, {"publishNotReadyAddresses", onlyIf(members == Members::All)}}));
    return service;
}

Json ingressFor(const Json &owner, const QString &service, const QList<WebRoute> &routes, const QString &host,
                const QString &ingressClass)
{
    Json rule = compact({{"host", host}});
    for (const auto &[prefix, port] : routes) {
        Json path{{"path", prefix}, {"pathType", u"Prefix"_s}};
        setAt(path, "backend.service.name", service);
        setAt(path, "backend.service.port.number", port);
        appendAt(rule, "http.paths", {path});
    }
    return resource::ingresses.object(
        {{u"metadata"_s, dependentMetadata(owner, service)},
         {u"spec"_s, compact({{"ingressClassName", ingressClass}, {"rules", JsonArray{rule}}})}});
}

QList<Json> exposureOf(const Json &job, const JobSpec &spec, const Json &selector)
{
    if (!isExposed(spec))
        return {};
    const bool isNodePort = spec.serviceType == ServiceType::NodePort;
    JsonArray ports;
    QList<WebRoute> routes;
    for (const auto &[outer, container] : spec.ports) {
        const int port = (outer.isEmpty() || isNodePort ? container : outer).toInt();
        ports.push_back(compact({{"name", u"port-%1"_s.arg(container.toInt())},
                                 {"port", port},
                                 {"targetPort", container.toInt()},
                                 {"nodePort", onlyIf(isNodePort && !outer.isEmpty(), outer.toInt())}}));
        routes.append({routes.isEmpty() ? u'/' + spec.name : u"/%1-%2"_s.arg(spec.name).arg(port), port});
    }
    const QString name = serviceName(spec.name);

    if (spec.serviceType == ServiceType::Ingress)
        return {serviceFor(job, name, u"ClusterIP"_s, selector, ports), ingressFor(job, name, routes)};
    return {serviceFor(job, name, isNodePort ? u"NodePort"_s : u"LoadBalancer"_s, selector, ports)};
}

bool isExposed(const JobSpec &spec)
{
    return spec.serviceType != ServiceType::None && spec.serviceType != ServiceType::PortForward;
}

} // namespace gpuperch::k8s
