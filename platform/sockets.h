#pragma once

#include <QByteArrayView>

#include <array>
#include <optional>
#include <span>

namespace gpuperch {

// Calls on a connected TCP socket that QTcpSocket does not offer. None of them blocks.

/// Returns two local sockets that are connected to each other, or nullopt if the system has none left.
[[nodiscard]] std::optional<std::array<qintptr, 2>> makeSocketPair();
void disableSendDelay(qintptr descriptor);
/// Tells the peer that nothing more will be written. Reading goes on.
void shutDownSending(qintptr descriptor);
/// Makes closing the socket send a TCP reset.
void resetSocketOnClose(qintptr descriptor);
void closeSocket(qintptr descriptor);

struct SocketTransfer
{
    enum Outcome { Moved, WouldBlock, Ended, Failed };

    Outcome outcome = Moved;
    qsizetype size = 0; ///< How many bytes were moved.
};

[[nodiscard]] SocketTransfer receiveFromSocket(qintptr descriptor, std::span<char> buffer);
[[nodiscard]] SocketTransfer sendToSocket(qintptr descriptor, QByteArrayView bytes);

} // namespace gpuperch
