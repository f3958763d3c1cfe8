#include "net/http.h"

#include "net/easyhandle.h"
#include "net/multihandle.h"
#include "net/networkthread.h"
#include "net/requestlog.h"

namespace gpuperch::net {
namespace {

constexpr qsizetype streamWindowBytes = 2 * 1024 * 1024;
constexpr qsizetype usualChunkBytes = 64 * 1024;

/// The half of a call that lives on the network thread.
class Transfer : public QObject
{
    Q_OBJECT

public:
    Transfer(MultiHandle &multi, Request request, bool streams)
        : m_multi(multi), m_request(std::move(request)), m_streams(streams)
    {
    }

    void start()
    {
        const curl_write_callback onHead = [](char *data, size_t, size_t size, void *self) {
            static_cast<Transfer *>(self)->takeHeadLine(QByteArray(data, static_cast<qsizetype>(size)));
            return size;
        };
        const curl_write_callback onBody = [](char *data, size_t, size_t size, void *self) -> size_t {
            auto *transfer = static_cast<Transfer *>(self);
            transfer->m_isPaused = transfer->m_unacknowledged > streamWindowBytes;
            if (transfer->m_isPaused)
                return CURL_WRITEFUNC_PAUSE;
            return transfer->takeBody(QByteArrayView(data, data + size)) ? size : 0;
        };
        m_easy.emplace(m_multi, m_request);
        m_easy->set(CURLOPT_HEADERFUNCTION, onHead);
        m_easy->set(CURLOPT_HEADERDATA, this);
        m_easy->set(CURLOPT_WRITEFUNCTION, onBody);
        m_easy->set(CURLOPT_WRITEDATA, this);
        m_easy->set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
        m_easy->set(CURLOPT_TIMEOUT, static_cast<long>(m_request.timeout.count()));
        m_easy->set(CURLOPT_LOW_SPEED_LIMIT, 1L);
        m_easy->set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(m_request.silenceLimit.count()));
        // libcurl rejects the concatenated gzip members that an endless stream arrives in.
        if ((!m_streams || !m_request.streamedType.isEmpty()) && m_request.route.compresses)
            m_easy->set(CURLOPT_ACCEPT_ENCODING, "gzip");
        if (m_request.method == "HEAD") {
            m_easy->set(CURLOPT_NOBODY, 1L);
        } else if (m_request.method != "GET") {
            m_easy->set(CURLOPT_CUSTOMREQUEST, m_request.method.constData());
            m_easy->set(CURLOPT_POSTFIELDSIZE, static_cast<long>(m_request.body.size()));
            m_easy->set(CURLOPT_POSTFIELDS, m_request.body.constData());
            // libcurl replays a request when a reused connection turns out dead; a write must not happen twice.
            m_easy->set(CURLOPT_FRESH_CONNECT, 1L);
        }
        m_easy->start([this](CURLcode code) {
            if (code != CURLE_OK)
                m_response.failure = m_easy->failure(code);
            finish();
        });
        if (m_streams)
            connect(&m_multi, &MultiHandle::reconnecting, this, &Transfer::abandon);
    }

    void acknowledge(qsizetype bytes)
    {
        m_unacknowledged -= bytes;
        if (m_easy && m_unacknowledged <= streamWindowBytes / 2 && std::exchange(m_isPaused, false))
            curl_easy_pause(m_easy->get(), CURLPAUSE_CONT);
    }

signals:
    void received(const QByteArray &chunk);
    void finished(const gpuperch::net::Response &response);

private:
    [[nodiscard]] bool isStreaming() const
    {
        return m_streams && m_response.succeeded()
               && m_response.headers.value("content-type").startsWith(m_request.streamedType);
    }

    void abandon(const QUrl &server)
    {
        if (!server.isEmpty() && server.authority() != m_request.url.authority())
            return;
        m_easy.reset();
        m_response.failure = Failure{Failure::Dropped};
        finish();
    }

    void finish()
    {
        m_multi.disconnect(this);
        passGathered();
        // A stream that began was logged then.
        if (!isStreaming())
            m_log.write(m_response);
        emit finished(m_response);
    }

    void takeHeadLine(const QByteArray &line)
    {
        m_response.addHeadLine(line);
        if (isStreaming() && line.trimmed().isEmpty()) {
            m_log.write(m_response);
            emit received({});
        }
    }

    bool takeBody(QByteArrayView bytes)
    {
        if (m_response.body.size() + bytes.size() > m_request.maxBodyBytes)
            return false;
        if (isStreaming())
            gather(bytes);
        else
            m_response.body.append(bytes);
        return true;
    }

    // libcurl hands over 16 KiB at most, and each chunk wakes another thread.
    void gather(QByteArrayView bytes)
    {
        m_unacknowledged += bytes.size();
        if (m_gathered.isEmpty())
            QMetaObject::invokeMethod(this, &Transfer::passGathered, Qt::QueuedConnection);
        if (m_gathered.append(bytes).size() >= usualChunkBytes)
            passGathered();
    }

    void passGathered()
    {
        if (!m_gathered.isEmpty())
            emit received(std::exchange(m_gathered, {}));
    }

    MultiHandle &m_multi;
    Request m_request;
    const RequestLog m_log{m_request};
    bool m_streams;
    bool m_isPaused = false;
    qsizetype m_unacknowledged = 0;
    QByteArray m_gathered;
    Response m_response;
    std::optional<EasyHandle> m_easy;
};

/// The half that lives with the caller. Qt drops a dead receiver's queued signals, which makes cancelling safe.
class Call : public QObject
{
public:
    Call(Remote<Transfer> transfer, QObject *owner, ResponseHandler onResponse, ChunkHandler onChunk)
        : QObject(owner),
          m_transfer(std::move(transfer)),
          m_handlers(std::make_shared<const Handlers>(Handlers{std::move(onResponse), std::move(onChunk)}))
    {
        connect(m_transfer.get(), &Transfer::received, this, [this](const QByteArray &chunk) {
            QMetaObject::invokeMethod(
                m_transfer.get(), [transfer = m_transfer.get(), size = chunk.size()] { transfer->acknowledge(size); });
            std::shared_ptr(m_handlers)->onChunk(chunk);
        });
        connect(m_transfer.get(), &Transfer::finished, this, [this](const Response &response) {
            deleteLater();
            std::shared_ptr(m_handlers)->onResponse(response);
        });
        QMetaObject::invokeMethod(m_transfer.get(), &Transfer::start);
    }

    // QObject's own destructor would do it too late, when the other thread may be destroying the transfer.
    ~Call() override { m_transfer->disconnect(this); }

private:
    struct Handlers
    {
        ResponseHandler onResponse;
        ChunkHandler onChunk;
    };

    Remote<Transfer> m_transfer;
    // Not captured, since the emitting thread may be the one to destroy a slot. Shared, since a handler may delete
    // this.
    const std::shared_ptr<const Handlers> m_handlers;
};

} // namespace

void send(NetworkThread &network, Request request, QObject *owner, ResponseHandler onResponse, ChunkHandler onChunk)
{
    auto transfer = std::make_unique<Transfer>(network.multi(), std::move(request), onChunk != nullptr);
    new Call(network.adopt(std::move(transfer)), owner, std::move(onResponse), std::move(onChunk));
}

} // namespace gpuperch::net

#include "http.moc"
