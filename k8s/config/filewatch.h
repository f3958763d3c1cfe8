#pragma once

#include <QDateTime>
#include <QTimer>

#include <functional>

namespace gpuperch::k8s {

/// Calls `onChange` when a file is written, replaced, created or removed. It polls every two seconds, because the
/// system's notifications miss network home folders and links that are pointed elsewhere. It works on the thread that
/// created it, and is owned by its parent or held as a member.
class FileWatch : public QObject
{
public:
    FileWatch(std::function<QStringList()> paths, std::function<void()> onChange, QObject *parent = nullptr);

    /// Checks the files now.
    void check();
    /// Makes the next check report a change, whether or not there is one.
    void forget() { m_seen.clear(); }

private:
    using Stamps = QList<std::pair<QDateTime, qint64>>;

    [[nodiscard]] Stamps stamps() const;

    const std::function<QStringList()> m_paths;
    const std::function<void()> m_onChange;
    Stamps m_seen;
    QTimer m_timer;
};

} // namespace gpuperch::k8s
