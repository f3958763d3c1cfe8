#pragma once

#include "models/domain/forward.h"

#include <QPointer>
#include <QTimer>
#include <QUrl>

namespace gpuperch {

/// Finds out what answers at the far end of a forward and, for a web page, which URL opens it logged in. The tab or
/// command that opened the forward owns the session, on the main thread.
class PortSession : public QObject
{
    Q_OBJECT

public:
    enum class Stage { Waiting, Silent, NotWeb, Web, Ended };

    /// Takes ownership of `forward`.
    explicit PortSession(Forward *forward, QObject *parent = nullptr);

    [[nodiscard]] Stage stage() const { return m_stage; }
    [[nodiscard]] const ForwardStatus &forwardStatus() const { return m_forward->status(); }
    /// Returns the error that blocks the connection, if any, such as a missing permission.
    [[nodiscard]] std::optional<Error> error() const
    {
        return forwardStatus().error ? forwardStatus().error : m_refusal;
    }
    [[nodiscard]] QString address() const;
    /// Returns the page's URL in Stage::Web. It may hold a token, so never store or log it.
    [[nodiscard]] QUrl url() const;

signals:
    void changed();

private:
    void followForward();
    void probe();
    void readProbe(const net::Response &response);
    void setStage(Stage stage);

    Forward *m_forward;
    QTimer m_nextProbe;
    std::unique_ptr<QObject> m_attempt;
    std::optional<Error> m_refusal;
    bool m_wasTurnedAway = false;
    int m_silences = 0;
    QString m_entry;
    Stage m_stage = Stage::Waiting;
};

} // namespace gpuperch
