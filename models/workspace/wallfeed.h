#pragma once

#include "models/alerts/alertlog.h"

#include <map>

namespace gpuperch {

class Workspace;

/// All that the wall display says, in few words.
struct WallContent
{
    struct Pool
    {
        QString name;
        QString text;
        qint64 used = 0;
        qint64 free = 0;
        qint64 unavailable = 0;

        bool operator==(const Pool &) const = default;
    };

    struct Line
    {
        QString title;
        QString note;
        QString aside;
        bool isGrave = false;

        bool operator==(const Line &) const = default;
    };

    QString title;
    QString trouble;     ///< Which clusters are missing from the figures, and since when.
    bool isLive = false; ///< If it is false, nothing is known, and the rest is empty.
    std::optional<qint64> free;
    QString freeCaption;
    QList<Pool> pools;
    QString queueTitle;
    QList<Line> waiters; ///< Only the first of them.
    qsizetype waiterCount = 0;
    QString alertsTitle;
    QList<Line> alerts;

    bool operator==(const WallContent &) const = default;
};

/// Watches the workspace's clusters for the wall display, on the main thread. It only reads, and never gives up on a
/// cluster. `workspace` must outlive it.
class WallFeed : public QObject
{
    Q_OBJECT

public:
    explicit WallFeed(Workspace &workspace);
    ~WallFeed() override;

    [[nodiscard]] const WallContent &content() const { return m_content; }

signals:
    void changed();

private:
    struct Source;

    void follow();
    void open(const QString &context, Source &source);
    void refreshSoon();
    void refresh();
    void addWaiters(WallContent &content, const QStringList &contexts) const;
    void addAlerts(WallContent &content, const QStringList &contexts);

    Workspace &m_workspace;
    AlertLog m_log;
    std::map<QString, std::unique_ptr<Source>> m_sources;
    WallContent m_content;
    Timer m_soon{Clock::system(), [this] { refresh(); }};
    Timer m_retry{Clock::system(), [this] { follow(); }};
};

} // namespace gpuperch
