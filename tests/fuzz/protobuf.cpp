#include "k8s/api/eventdecoder.h"
#include "k8s/api/listdecoder.h"
#include "tests/fuzz/targets.h"
#include "tests/support/jsonofview.h"

namespace gpuperch::fuzz {
namespace {

constexpr qsizetype shortPageLimit = 1500;

QByteArrayList decodedList(const QByteArrayList &chunks)
{
    k8s::ListDecoder decoder(shortPageLimit);
    QByteArrayList found;
    for (const QByteArray &chunk : chunks)
        decoder.read(chunk, [&found](const k8s::JsonView &object) { found.append(jsonBytes(test::jsonOf(object))); });
    return found << QByteArray::number(static_cast<int>(decoder.state())) << decoder.version().toUtf8()
                 << decoder.continuation().toUtf8();
}

QByteArrayList decodedEvents(const QByteArrayList &chunks)
{
    k8s::EventDecoder decoder;
    QByteArrayList found;
    const auto take = [&found](std::string_view type, const k8s::JsonView &object) {
        found << QByteArrayView(type).toByteArray() << jsonBytes(test::jsonOf(object));
        return object.exists();
    };
    for (const QByteArray &chunk : chunks) {
        if (const auto outcome = decoder.read(chunk, take); outcome != k8s::EventDecoder::Outcome::Read)
            return found << QByteArray::number(static_cast<int>(outcome));
    }
    return found;
}

} // namespace

void protobuf(const QByteArray &input)
{
    const QByteArrayList list = decodedList({input});
    require(decodedList(chunksOf(input, 20)) == list, "a list does not depend on where it is cut");
    const QByteArrayList shorter = decodedList({input.left(input.size() / 2)});
    require(std::equal(shorter.begin(), shorter.end() - 3, list.begin()), "its objects come as they arrive");
    if (input.startsWith('\0'))
        require(decodedEvents(chunksOf(input, 20)) == decodedEvents({input}), "nor do events");
    for (const char *kind : {"Pod", "Job", "Node"})
        std::ignore = test::jsonOf(k8s::ProtobufParser().parse(input, k8s::protobufSchemaOf(kind)));
}

} // namespace gpuperch::fuzz
