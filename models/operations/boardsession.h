#pragma once

#include "models/domain/forward.h"

#include <QDeadlineTimer>
#include <QPointer>
#include <QTimer>
#include <QUrl>

namespace gpuperch {

/// Tracks a TensorBoard's status by asking it, through its forward, which runs it has. It counts as answering only
/// while those replies keep coming. The tab or command that opened the forward owns the session, on the main thread.
class BoardSession : public QObject
{
    Q_OBJECT

public:
    enum class Stage { Locating, Scheduling, Pulling, Starting, NoData, Live, Ended };

    struct Status
    {
        Stage stage = Stage::Locating;
        QString message;
        std::optional<Error> error; ///< As in ForwardStatus.

        [[nodiscard]] bool isAnswering() const { return stage == Stage::NoData || stage == Stage::Live; }
        bool operator==(const Status &) const = default;
    };

    /// Takes ownership of `forward`.
    explicit BoardSession(Forward *forward, QObject *parent = nullptr);

    [[nodiscard]] const Status &status() const { return m_status; }
    [[nodiscard]] QUrl url() const { return m_forward->rootUrl(); }
    [[nodiscard]] QString logDir() const { return m_forward->status().logDir; }

    [[nodiscard]] bool belongsToJob() const { return m_forward->status().belongsToJob; }

signals:
    void statusChanged();

private:
    void followForward();
    void probe();
    void readProbe(const net::Response &response);
    void setStatus(const Status &status);

    Forward *m_forward;
    std::unique_ptr<QObject> m_probe;
    QTimer m_nextProbe;
    std::optional<Error> m_refusal;
    std::optional<Error> m_complaint;
    QDeadlineTimer m_nextLookAtLog;
    Status m_status;
};

} // namespace gpuperch
