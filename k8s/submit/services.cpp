#include "k8s/submit/services.h"

#include "k8s/api/objects.h"
#include "k8s/api/resource.h"
#include "models/submit/inputrules.h"
#include "models/text.h"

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

QJsonObject serviceFor(const QJsonObject &owner, const QString &name, const QString &type, const QJsonObject &selector,
                       const QJsonArray &ports)
{
    return resource::services.object(
        {{u"metadata"_s, dependentMetadata(owner, name)},
         {u"spec"_s, compact({{u"type"_s, type}, {u"selector"_s, selector}, {u"ports"_s, ports}})}});
}

QJsonObject headlessServiceFor(const QJsonObject &owner, const QString &name, const QJsonObject &selector,
                               Members members)
{
    QJsonObject service = serviceFor(owner, name, {}, selector, {});
    mergeAt(service, "spec",
            compact({{u"clusterIP"_s, u"None"_s}, {u"publishNotReadyAddresses"_s, onlyIf(members == Members::All)}}));
    return service;
}

QJsonObject ingressFor(const QJsonObject &owner, const QString &service, const QList<WebRoute> &routes,
                       const QString &host, const QString &ingressClass)
{
    QJsonObject rule = compact({{u"host"_s, host}});
    for (const auto &[prefix, port] : routes) {
        QJsonObject path{{u"path"_s, prefix}, {u"pathType"_s, u"Prefix"_s}};
        setAt(path, "backend.service.name", service);
        setAt(path, "backend.service.port.number", port);
        appendAt(rule, "http.paths", {path});
    }
    return resource::ingresses.object(
        {{u"metadata"_s, dependentMetadata(owner, service)},
         {u"spec"_s, compact({{u"ingressClassName"_s, ingressClass}, {u"rules"_s, QJsonArray{rule}}})}});
}

QList<QJsonObject> exposureOf(const QJsonObject &job, const JobSpec &spec, const QJsonObject &selector)
{
    if (!isExposed(spec))
        return {};
    const bool isNodePort = spec.serviceType == ServiceType::NodePort;
    QJsonArray ports;
    QList<WebRoute> routes;
    for (const auto &[outer, container] : spec.ports) {
        const int port = (outer.isEmpty() || isNodePort ? container : outer).toInt();
        ports.append(compact({{u"name"_s, u"port-%1"_s.arg(container.toInt())},
                              {u"port"_s, port},
                              {u"targetPort"_s, container.toInt()},
                              {u"nodePort"_s, onlyIf(isNodePort && !outer.isEmpty(), outer.toInt())}}));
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
