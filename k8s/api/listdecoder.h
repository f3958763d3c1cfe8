#pragma once

#include "k8s/api/protobuf.h"

#include <functional>

namespace gpuperch::k8s {

/// Receives an object, which is valid only during the call.
using ObjectHandler = std::function<void(const JsonView &object)>;

/// Decodes one page of a list in Protocol Buffers as it arrives, and so never holds more than an object of it.
class ListDecoder
{
public:
    enum class State { Reading, Complete, Damaged, TooLarge };

    explicit ListDecoder(qsizetype maxPageBytes) : m_maxPageBytes(maxPageBytes) {}

    /// Calls `take` with each object that is now whole. It does nothing unless the state is Reading.
    void read(QByteArrayView chunk, const ObjectHandler &take);

    [[nodiscard]] State state() const { return m_state; }
    [[nodiscard]] const QString &version() const { return m_version; }
    /// Returns the token for the next page, or an empty string if this is the last.
    [[nodiscard]] const QString &continuation() const { return m_continuation; }

private:
    /// Returns the size of the first part of `bytes`, which it has dealt with, or 0 if that is not whole yet.
    [[nodiscard]] qsizetype takePart(QByteArrayView bytes, const ObjectHandler &take);
    void takeListField(unsigned number, QByteArrayView value, const ObjectHandler &take);

    const qsizetype m_maxPageBytes;
    State m_state = State::Reading;
    QByteArray m_rest;
    bool m_hasMagic = false;
    std::optional<qsizetype> m_listBytesLeft; ///< Set once the envelope has come to the list itself.
    ProtobufSchema m_schema;
    ProtobufParser m_parser;
    QString m_version;
    QString m_continuation;
};

} // namespace gpuperch::k8s
