#pragma once

#include "base/clock.h"
#include "k8s/api/eventdecoder.h"
#include "models/domain/jobfeed.h"

#include <QObject>
#include <QSet>

#include <list>

namespace gpuperch::k8s {

class ApiReader;

/// Lists a collection and then watches it, for ever: it resumes after a drop, lists again when its version has expired,
/// and backs off while the server fails. It hands the objects to any number of sinks, which may come and go. Its
/// Informers share ownership of it, and `reader` and `clock` must outlive it. It works on the thread that created it.
class ListWatch : public QObject
{
public:
    /// Receives a collection's objects, which are valid only during each call. No call may remove a sink.
    class Sink
    {
    public:
        virtual ~Sink() = default;

        /// Returns whether the sink needs only the fields of protobufSchemaOf().
        [[nodiscard]] virtual bool readsCompactLists() const = 0;
        /// Starts a full list. An object that is not passed to put() before endList() no longer exists.
        virtual void beginList() = 0;
        virtual void endList() = 0;
        virtual void put(const JsonView &object) = 0;
        virtual void drop(const JsonView &object) = 0;
        virtual void takeStatus(const FeedStatus &status) = 0;
    };

    /// `path` is the collection's path, with any selectors. Nothing is requested before there is a sink.
    ListWatch(ApiReader &reader, QString path, Clock &clock = Clock::system());

    /// Adds a sink. One that is added late gets a list of its own, while the watch continues.
    void addSink(Sink &sink);
    void removeSink(Sink &sink);
    /// Resumes the watch now, on a new connection. Call it when the watch seems to have fallen behind.
    void refresh();
    /// Returns whether the latest attempt has failed, so that the objects may be out of date.
    [[nodiscard]] bool isFailing() const { return m_status.error.has_value(); }

private:
    struct Subscription
    {
        Sink &sink;
        bool isInList = false; ///< It takes part in the latest list of the whole collection.
        bool hasAllObjects = false;
        std::unique_ptr<QObject> ownList;
        std::optional<Error> ownError; ///< Why its own list has last failed.
        QSet<QString> uidsInEvents;    ///< The objects that its own list must not set back to an older state.
    };

    void start();
    void list();
    void takeList(const QString &version);
    void listFor(Subscription &late);
    void watch();
    void readChunk(const QByteArray &chunk);
    bool readEvent(std::string_view type, const JsonView &object);
    [[nodiscard]] bool allReadCompactLists() const;
    [[nodiscard]] bool wasHealthy() const;
    void endWatch(const std::optional<Error> &fault);
    void giveUpOnSilence();
    void retryAfter(const Error &error);
    void setStatus(const FeedStatus &status);

    ApiReader &m_reader;
    const QString m_path;
    Clock &m_clock;
    std::list<Subscription> m_subscriptions;
    FeedStatus m_status;
    QString m_version; ///< Empty until a list is complete.
    EventDecoder m_events;
    std::unique_ptr<QObject> m_request;
    std::chrono::milliseconds m_attemptStart{};
    Timer m_retry;
    Timer m_catchUp;
    Timer m_lateness;
    Timer m_silence;
    int m_failures = 0;
    int m_refreshes = 0;       ///< Refreshes since the server last answered a watch.
    bool m_isAnswered = false; ///< The latest attempt is a watch that the server has begun.
    bool m_wasOffline = false;
};

} // namespace gpuperch::k8s
