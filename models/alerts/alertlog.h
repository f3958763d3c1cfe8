#pragma once

#include "base/clock.h"
#include "models/alerts/alert.h"
#include "models/storage/database.h"

namespace gpuperch {

/// Remembers what one audience has been told and what is still to be sent to it, in an SQLite file that all of a user's
/// programs share (docs/formats.md). That is what makes an alert come once, across restarts and among several
/// programs. It is used on the main thread.
class AlertLog : public QObject
{
    Q_OBJECT

public:
    struct Entry
    {
        qint64 id = 0;
        Alert alert;
        bool stands = false; ///< Its cause has not been seen to end.
    };

    /// How far back a program that starts looks for jobs that ended, and for how long it tries to send an alert.
    static constexpr std::chrono::days catchUpTime{7};

    [[nodiscard]] static QString usualPath();

    /// `audience` is any name, and must hold no secret. With an empty `path`, nothing outlasts the object.
    AlertLog(const QString &path, QString audience, Clock &clock = Clock::system());

    /// Tells why the last use of the file failed, if it did.
    [[nodiscard]] const Result<void> &status() const { return m_database.status(); }
    [[nodiscard]] Clock &clock() const { return m_clock; }

    /// Returns since when the audience has been hearing of `scope`. That is `now` if this is the first time.
    [[nodiscard]] qint64 watchedSince(const QString &scope, qint64 now);
    [[nodiscard]] bool knows(const QString &key);
    /// Records the alert and emits raised(), unless it is known. One that has been settled is news again after `quiet`.
    /// Returns false if the file failed, and so it should be raised again.
    bool raise(const Alert &alert, std::chrono::seconds quiet = {});
    void settle(const QString &key);
    /// Returns the alerts that stand or, of an event that cannot stand, those after `since`.
    [[nodiscard]] QList<Alert> standing(const QString &context, AlertEvent event, qint64 since = 0);
    /// Returns the one that was raised last first.
    [[nodiscard]] QList<Entry> recent(int limit);

    /// From now on, what is raised also waits to be sent.
    void keepOutbox() { m_keepsOutbox = true; }
    /// Returns the oldest alert that has not been sent. No other program gets one for `lease`, or until endSending().
    [[nodiscard]] std::optional<Entry> beginSending(std::chrono::seconds lease);
    /// Returns false if the file failed.
    bool endSending(qint64 id, bool isDone);
    [[nodiscard]] int unsentCount();

signals:
    void raised(const gpuperch::Alert &alert);
    void settled();
    /// Emitted when the file begins to fail.
    void failed(const gpuperch::Error &error);

private:
    [[nodiscard]] QList<Entry> select(const char *condition, const QVariantList &values);
    bool write(const std::function<void()> &work);
    void prune();

    const QString m_audience;
    Clock &m_clock;
    Database m_database;
    bool m_keepsOutbox = false;
    bool m_isFailing = false;
};

} // namespace gpuperch
