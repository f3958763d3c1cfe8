#include "k8s/cache/pagedlist.h"

#include "k8s/api/apierror.h"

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
    ObjectHandler onObject;
    Callback<QString> done;

    /// A page in Protocol Buffers, which is decoded as it arrives.
    struct StreamedPage
    {
        ListDecoder decoder{net::maxBodyMebibytes * 1024 * 1024};
        qsizetype objects = 0;
        qsizetype bytes = 0;
    };

    void request(const QString &token, qsizetype items) const
    {
        const auto page = std::make_shared<StreamedPage>();
        const net::ChunkHandler onProtobuf = [page, onObject = onObject](const QByteArray &chunk) {
            page->bytes += chunk.size();
            page->decoder.read(chunk, [&](const JsonView &object) {
                ++page->objects;
                onObject(object);
            });
        };
        reader.getPage(withQuery(withQuery(path, "limit", QString::number(items)), "continue", token), owner,
                       isCompact ? onProtobuf : nullptr, [list = *this, page](const Result<Reply> &reply) {
                           if (!reply)
                               list.done(failure(reply.error()));
                           else if (page->bytes > 0)
                               list.finish(*page);
                           else
                               list.read(reply->body);
                       });
    }

    void requestNext(const QString &token, qsizetype objects, qsizetype bytes) const
    {
        request(token, std::clamp(objects * usualPageBytes / bytes, firstPageItems, mostPageItems));
    }

    void finish(const StreamedPage &page) const
    {
        const ListDecoder &decoder = page.decoder;
        if (decoder.state() == ListDecoder::State::TooLarge)
            done(failure(errorFrom({.failure = net::Failure{net::Failure::TooLarge}}, reader.server())));
        else if (decoder.state() != ListDecoder::State::Complete || decoder.version().isEmpty())
            done(failure(notKubernetes(reader)));
        else if (decoder.continuation().isEmpty())
            done(decoder.version());
        else
            requestNext(decoder.continuation(), page.objects, page.bytes);
    }

    void read(const QByteArray &body) const
    {
        JsonParser parser;
        const JsonView list = parser.parse(body);
        const QString version = list["metadata"]["resourceVersion"].string();
        if (version.isEmpty()) {
            done(failure(notKubernetes(reader)));
            return;
        }
        const QString token = list["metadata"]["continue"].string();
        const std::vector<JsonView> objects = list["items"].items();
        // The next page travels while this one is decoded.
        if (!token.isEmpty())
            requestNext(token, std::ssize(objects), body.size());
        std::ranges::for_each(objects, onObject);
        if (token.isEmpty())
            done(version);
    }
};

} // namespace

void listInPages(ApiReader &reader, const QString &path, bool isCompact, QObject *owner, ObjectHandler onObject,
                 Callback<QString> done)
{
    PagedList{reader, path, isCompact, owner, std::move(onObject), std::move(done)}.request({}, firstPageItems);
}

Error notKubernetes(const ApiReader &reader)
{
    return {Error::Unreachable, Tr::tr("%1 does not answer as Kubernetes would. Check the server in the kubeconfig.")
                                    .arg(reader.server().toString())};
}

} // namespace gpuperch::k8s
