#include "k8s/objects/sitedefaults.h"

#include "k8s/api/apireader.h"

namespace gpuperch::k8s {

namespace {

SiteDefaults siteDefaultsFrom(const Json &configMap)
{
    const auto text = [&configMap](QLatin1StringView key) {
        return asText(memberOf(valueAt(configMap, "data"), key)).trimmed();
    };
    SiteDefaults site{.notice = text("notice"_L1),
                      .images = text("images"_L1).simplified().split(u' ', Qt::SkipEmptyParts),
                      .reservedTaints = text("reservedTaints"_L1).simplified().split(u' ', Qt::SkipEmptyParts),
                      .prometheus = text("prometheus"_L1),
                      .newJobFlags = text("newJob"_L1)};
    for (const auto &[key, value] : {std::pair{"tensorboardImage"_L1, &site.boardImage},
                                     {"viewerIdle"_L1, &site.viewerIdle},
                                     {"workerWait"_L1, &site.workerWait},
                                     {"serviceAccount"_L1, &site.serviceAccount},
                                     {"runtimeClass"_L1, &site.runtimeClass},
                                     {"gpuResource"_L1, &site.gpuResource},
                                     {"kaiQueue"_L1, &site.kaiQueue},
                                     {"filesImage"_L1, &site.filesImage},
                                     {"gitImage"_L1, &site.gitImage},
                                     {"bucketImage"_L1, &site.bucketImage}})
        *value = text(key).isEmpty() ? *value : text(key);
    const Json data = objectAt(configMap, "data");
    for (const QString &key : keysOf(data)) {
        if (key.startsWith("template."_L1))
            site.templates.insert(key.section(u'.', 1), asText(memberOf(data, key)).trimmed());
    }
    return site;
}

} // namespace

bool isForbiddenOrNotFound(const Error &error)
{
    return error.kind == Error::Forbidden || error.kind == Error::NotFound;
}

void fetchSiteDefaults(ApiReader &reader, const QString &nameSpace, QObject *owner, const Callback<SiteDefaults> &done)
{
    const QString fallback = u"kube-public"_s;
    const QString place = nameSpace.isEmpty() ? fallback : nameSpace;
    reader.get(resource::configMaps.path(place, u"gpuperch"_s), owner, [=, &reader](const Result<Reply> &reply) {
        if (reply)
            done(siteDefaultsFrom(reply->json()));
        else if (!isForbiddenOrNotFound(reply.error()))
            done(failure(reply.error()));
        else if (place == fallback)
            done(SiteDefaults());
        else
            fetchSiteDefaults(reader, fallback, owner, done);
    });
}

} // namespace gpuperch::k8s
