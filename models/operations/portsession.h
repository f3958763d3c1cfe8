#pragma once

#include "models/domain/forward.h"

#include <QPointer>
#include <QTimer>
#include <QUrl>

namespace gpuperch {

/// Finds out what answers at the far end of a forward and, for a web page, where it opens logged in.
class PortSession : public QObject
{
    Q_OBJECT

public:
    enum class Stage { Waiting, Silent, NotWeb, Web, Ended };

    /// Takes ownership of `forward`.
    explicit PortSession(Forward *forward, QObject *parent = nullptr);

    [[nodiscard]] Stage stage() const { return m_stage; }
    [[nodiscard]] const ForwardStatus &forwardStatus() const { return m_forward->status(); }
    /// An obstacle on the way, such as a missing right.
    [[nodiscard]] std::optional<Error> error() const
    {
        return forwardStatus().error ? forwardStatus().error : m_refusal;
    }
    [[nodiscard]] QString address() const;
    /// With Stage::Web. It may hold a token, so it is never to be stored or logged.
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
