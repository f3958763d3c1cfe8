#include "k8s/objects/sitedefaults.h"

#include "k8s/api/apireader.h"
#include "models/formats/flags/ownclaim.h"

namespace gpuperch::k8s {

namespace {

SiteDefaults siteDefaultsFrom(const Json &data)
{
    const auto text = [&data](QAnyStringView key) { return asText(memberOf(data, key)).trimmed(); };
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
                                     {"gpuPrices"_L1, &site.gpuPrices},
                                     {"filesImage"_L1, &site.filesImage},
                                     {"gitImage"_L1, &site.gitImage},
                                     {"bucketImage"_L1, &site.bucketImage}})
        *value = text(key).isEmpty() ? *value : text(key);
    for (const QString &key : keysOf(data)) {
        if (key.startsWith("template."_L1) && !text(key).isEmpty())
            site.templates.insert(key.section(u'.', 1), text(key));
    }
    if (const QString claim = text("ownClaim"_L1); !claim.isEmpty()) {
        site.newJobFlags = newJobWithOwnClaim(site.newJobFlags, claim);
        for (QString &flags : site.templates)
            flags = templateWithOwnClaim(flags, claim);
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
    QStringList paths{resource::configMaps.path(u"kube-public"_s, u"gpuperch"_s)};
    if (!nameSpace.isEmpty())
        paths.append(resource::configMaps.path(nameSpace, u"gpuperch"_s));
    reader.getAll(paths, owner, [done](const QList<Result<Reply>> &replies) {
        Json data = Json::object();
        for (const Result<Reply> &reply : replies) {
            if (!reply && !isForbiddenOrNotFound(reply.error())) {
                done(failure(reply.error()));
                return;
            }
            overlay(data, objectAt(objectIn(reply), "data"));
        }
        done(siteDefaultsFrom(data));
    });
}

} // namespace gpuperch::k8s
