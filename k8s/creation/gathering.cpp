#include "k8s/creation/gathering.h"

#include "k8s/objects/metadata.h"

namespace gpuperch::k8s {

Callback<Reply> Gathering::whenReadable(Reader read, bool mayFail)
{
    const auto take = [read = std::move(read)](Gathering &into, const Result<Reply> &reply) {
        if (reply)
            read(into, reply->json());
    };
    return part<Reply>(take, mayFail);
}

void Gathering::getOptional(QLatin1StringView group, const char *plural, const QString &within, Reader read)
{
    if (const QByteArray version = kube.apiVersions.value(group).toLatin1(); !version.isEmpty())
        reader.get(Resource{"", version.constData(), plural}.path(within), owner, whenReadable(std::move(read), true));
}

void Gathering::finishPart()
{
    if (--m_outstanding > 0)
        return;
    facts.backendFacts = kube;
    m_done(error ? Result<ClusterFacts>(failure(*error)) : facts);
}

QStringList itemNamesIn(const Json &list)
{
    QStringList names;
    std::ranges::transform(arrayAt(list, "items"), std::back_inserter(names), nameIn);
    return names;
}

} // namespace gpuperch::k8s
