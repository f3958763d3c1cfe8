#pragma once

#include <QByteArray>

#include <array>

namespace gpuperch::k8s {

/// Kubernetes' channel protocol for one forwarded port: each message starts with a channel byte (0 data, 1 error),
/// and the server opens each channel with the port's number.
class PortChannels
{
public:
    static constexpr qsizetype maxErrorBytes = 4096;

    [[nodiscard]] static QByteArray messageFor(QByteArrayView data) { return QByteArray(1, dataChannel).append(data); }

    /// Returns the part of `message` that the pod sent, which may be empty.
    [[nodiscard]] QByteArrayView read(QByteArrayView message)
    {
        const auto channel = static_cast<uchar>(message.isEmpty() ? -1 : message.front());
        if (channel >= m_isOpen.size())
            return {};
        const qsizetype skipped = std::exchange(m_isOpen[channel], true) ? 1 : 1 + portBytes;
        const QByteArrayView payload = message.sliced(std::min(skipped, message.size()));
        if (channel == dataChannel)
            return payload;
        m_error.append(payload.first(std::min(payload.size(), maxErrorBytes - m_error.size())));
        return {};
    }

    /// Returns the error text that the node has sent.
    [[nodiscard]] const QByteArray &error() const { return m_error; }

private:
    static constexpr char dataChannel = 0;
    static constexpr qsizetype portBytes = 2;

    std::array<bool, 2> m_isOpen{};
    QByteArray m_error;
};

} // namespace gpuperch::k8s
