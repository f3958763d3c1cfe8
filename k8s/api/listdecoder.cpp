#include "k8s/api/listdecoder.h"

#include <protozero/varint.hpp>

namespace gpuperch::k8s {

namespace {

// The envelope and the list have fields of no other type, and none with a number above 15.
constexpr uchar delimitedType = 2;
constexpr uchar typeAndLengthBits = 0x87;
constexpr unsigned metadataField = 1;
constexpr unsigned contentField = 2;

bool hasWholeVarint(QByteArrayView bytes)
{
    return bytes.size() >= protozero::max_varint_length
           || std::ranges::any_of(bytes, [](uchar byte) { return byte < 0x80; });
}

} // namespace

void ListDecoder::read(QByteArrayView chunk, const ObjectHandler &take)
{
    if (m_state != State::Reading)
        return;
    m_rest.append(chunk);
    qsizetype start = 0;
    for (qsizetype size = 1; size > 0 && m_state == State::Reading; start += size) {
        size = takePart(QByteArrayView(m_rest).sliced(start), take);
        if (m_state == State::Reading && m_listBytesLeft == 0)
            m_state = State::Complete;
    }
    m_rest.remove(0, start);
}

qsizetype ListDecoder::takePart(QByteArrayView bytes, const ObjectHandler &take)
{
    const auto endAs = [this](State state) {
        m_state = state;
        return qsizetype{0};
    };
    if (!m_hasMagic) {
        if (bytes.size() < protobufMagic.size())
            return 0;
        m_hasMagic = true;
        return bytes.startsWith(protobufMagic) ? protobufMagic.size() : endAs(State::Damaged);
    }
    if (bytes.isEmpty() || !hasWholeVarint(bytes.sliced(1)))
        return 0;
    const auto tag = static_cast<uchar>(bytes.front());
    if ((tag & typeAndLengthBits) != delimitedType)
        return endAs(State::Damaged);
    const char *value = bytes.begin() + 1;
    quint64 length = 0;
    try {
        length = protozero::decode_varint(&value, bytes.end());
    } catch (const protozero::exception &) {
        return endAs(State::Damaged);
    }
    if (std::cmp_greater(length, m_maxPageBytes))
        return endAs(State::TooLarge);

    const unsigned number = tag >> 3U;
    const qsizetype headSize = value - bytes.begin();
    const qsizetype size = headSize + static_cast<qsizetype>(length);
    if (!m_listBytesLeft && number == contentField) {
        m_listBytesLeft = size - headSize;
        return headSize;
    }
    if (m_listBytesLeft && size > *m_listBytesLeft)
        return endAs(State::Damaged);
    if (size > bytes.size())
        return 0;
    const QByteArrayView content = bytes.sliced(headSize, size - headSize);
    if (m_listBytesLeft) {
        *m_listBytesLeft -= size;
        takeListField(number, content, take);
    } else if (const QByteArrayView kind = protobufFieldIn(content, 2); kind.endsWith("List")) {
        m_schema = protobufSchemaOf({kind.begin(), kind.chopped(4).end()});
    }
    return size;
}

void ListDecoder::takeListField(unsigned number, QByteArrayView value, const ObjectHandler &take)
{
    if (number == metadataField) {
        m_version = QString::fromUtf8(protobufFieldIn(value, 2));
        m_continuation = QString::fromUtf8(protobufFieldIn(value, 3));
    } else if (number == contentField) {
        if (const JsonView object = m_parser.parse(value, m_schema); object.exists() && !m_schema.empty())
            take(object);
        else
            m_state = State::Damaged;
    }
}

} // namespace gpuperch::k8s
