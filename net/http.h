#pragma once

#include "net/request.h"

#include <functional>

class QObject;

namespace gpuperch::net {

class NetworkThread;

using ResponseHandler = std::function<void(const Response &)>;
using ChunkHandler = std::function<void(const QByteArray &)>;

/// Sends `request` from any thread. The handlers run later on `owner`'s thread; destroying `owner` cancels the
/// transfer. With `onChunk`, a successful reply's body is streamed to it instead of being collected: first an empty
/// chunk when the head has arrived, then the bytes as they come, and no faster than it takes them.
void send(NetworkThread &network, Request request, QObject *owner, ResponseHandler onResponse,
          ChunkHandler onChunk = {});

} // namespace gpuperch::net
