#include "k8s/cache/pagedlist.h"

#include "k8s/api/protobuf.h"

namespace gpuperch::k8s {

namespace {

// The first page shows at once. Fewer, larger ones then cost the server less, as far as their objects are small.
constexpr qsizetype firstPageItems = 500;
constexpr qsizetype mostPageItems = 4000;
constexpr qsizetype usualPageBytes = 4 * 1024 * 1024;

struct PagedList
{
    ApiReader &reader;
    QString path;
    bool isCompact = false;
    QObject *owner = nullptr;
    PageHandler onPage;
    Callback<QString> done;

    void request(const QString &token, qsizetype items) const
    {
        reader.getPage(withQuery(withQuery(path, "limit", QString::number(items)), "continue", token), isCompact, owner,
                       [list = *this, isFirst = token.isEmpty()](const Result<Reply> &reply) {
                           reply ? list.read(reply->body, isFirst) : list.done(failure(reply.error()));
                       });
    }

    void read(const QByteArray &body, bool isFirst) const
    {
        JsonParser parser;
        const JsonView list = parser.parse(asJson(body));
        const QString version = list["metadata"]["resourceVersion"].string();
        if (version.isEmpty()) {
            done(failure(notKubernetes(reader)));
            return;
        }
        const QString token = list["metadata"]["continue"].string();
        const std::vector<JsonView> objects = list["items"].items();
        // The next page travels while this one is decoded.
        if (!token.isEmpty())
            request(token, std::clamp<qsizetype>(std::ssize(objects) * usualPageBytes / body.size(), firstPageItems,
                                                 mostPageItems));
        onPage(objects, isFirst);
        if (token.isEmpty())
            done(version);
    }
};

} // namespace

void listInPages(ApiReader &reader, const QString &path, bool isCompact, QObject *owner, PageHandler onPage,
                 Callback<QString> done)
{
    PagedList{reader, path, isCompact, owner, std::move(onPage), std::move(done)}.request({}, firstPageItems);
}

Error notKubernetes(const ApiReader &reader)
{
    return {Error::Unreachable, Tr::tr("%1 does not answer as Kubernetes would. Check the server in the kubeconfig.")
                                    .arg(reader.server().toString())};
}

} // namespace gpuperch::k8s
