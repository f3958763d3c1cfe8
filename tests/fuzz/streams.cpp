#include "base/filenames.h"
#include "base/filetree.h"
#include "k8s/streams/markfinder.h"
#include "models/domain/filesession.h"
#include "net/requestguard.h"
#include "net/spdy.h"
#include "tests/fuzz/targets.h"

namespace gpuperch::fuzz {
namespace {

/// A line for each event, with the data between two other events joined. Nothing if the reader gave up.
std::optional<QByteArray> spdyEventsIn(const QByteArrayList &chunks)
{
    net::spdy::Reader reader;
    QByteArray told;
    std::optional<quint32> joining;
    for (const QByteArray &chunk : chunks) {
        const std::optional<QList<net::spdy::Event>> events = reader.read(chunk);
        if (!events)
            return std::nullopt;
        for (const auto &[kind, id, data] : *events) {
            if (kind != net::spdy::Event::Data || joining != id)
                told += '\n' + QByteArray::number(kind) + ' ' + QByteArray::number(id) + ' ';
            joining = kind == net::spdy::Event::Data ? std::optional(id) : std::nullopt;
            told.append(data);
        }
    }
    return told;
}

void checkSpdy(const QByteArray &input)
{
    require(spdyEventsIn({input}) == spdyEventsIn(chunksOf(input, 13)), "events are the same wherever frames are cut");
    const QByteArray frames = net::spdy::dataFrame(3, QByteArray('x' + input)) + net::spdy::finishFrame(3)
                              + net::spdy::StreamOpener().open({{"port", input.left(100)}}).frame
                              + net::spdy::pingFrame(2) + net::spdy::resetFrame(5);
    require(spdyEventsIn(chunksOf(frames, 13)) == QByteArray("\n1 3 x" + input + "\n2 3 \n4 2 \n3 5 "),
            "frames are read as they were written");
}

std::pair<QByteArray, bool> admittedOf(const QByteArrayList &chunks)
{
    net::RequestGuard guard;
    QByteArray admitted;
    for (const QByteArray &chunk : chunks)
        admitted += guard.admit(chunk);
    return {admitted, guard.hasRefused()};
}

void checkGuard(const QByteArray &input)
{
    const auto [admitted, hasRefused] = admittedOf({input});
    const auto [again, hasRefusedAgain] = admittedOf(chunksOf(input, 11));
    require(input.startsWith(admitted) && input.startsWith(again), "what is admitted is unchanged");
    require(hasRefused == hasRefusedAgain, "the verdict is the same wherever the stream is cut");

    const QByteArray foreign = "GET / HTTP/1.1\r\nHost: other.example\r\n\r\n";
    const QByteArray post = "POST / HTTP/1.1\r\nHost: localhost:1\r\n";
    const QByteArray plain = post + "Content-Length: " + QByteArray::number(input.size()) + "\r\n\r\n" + input;
    const QByteArray chunked = post + "Transfer-Encoding: chunked\r\n\r\n" + QByteArray::number(input.size() + 1, 16)
                               + "\r\nx" + input + "\r\n0\r\n\r\n";
    const auto [passed, isRefused] = admittedOf(chunksOf(plain + chunked + foreign, 11));
    require(isRefused && passed.startsWith(QByteArray(plain + chunked))
                && passed.size() <= plain.size() + chunked.size() + 3,
            "any body passes, and hides no later request");
}

void checkMarks(const QByteArray &input)
{
    k8s::MarkFinder finder("abac");
    QByteArray found;
    for (const QByteArray &chunk : chunksOf(input, 5)) {
        finder.append(chunk);
        for (bool hasMore = true; hasMore;) {
            const k8s::MarkFinder::Part part = finder.take();
            hasMore = part.endsAtMark;
            found += part.bytes + (hasMore ? "<>" : "");
        }
    }
    require(found + finder.takeRest() == QByteArray(input).replace("abac", "<>"), "each mark is found, and only marks");
}

void checkListing(const QByteArray &input)
{
    FileTree tree = treeInListing(input);
    findHardLinks(tree);
    for (const auto &[path, entry] : tree) {
        const QByteArray closed = path + '/';
        require(closed.startsWith('/') && !closed.contains("/../") && !closed.contains("//") && !path.contains('\0'),
                "no path leaves the target");
        const auto parent = tree.find(parentPath(path));
        require(path.isEmpty() || (parent != tree.end() && parent->second.kind == FileEntry::Folder),
                "no path leads through a link");
        require(entry.kind != FileEntry::HardLink || tree.at(entry.linkTarget).kind == FileEntry::File,
                "a hard link names a file of the copy");
    }
    const QByteArray name = 'x' + QByteArray(input).replace('/', '\n').replace('\0', ' ');
    const FileTree listed = treeInListing("0\n//41ed 0 0 0 1 1:1 /.\n//81a4 7 0 0 1 1:2 /./" + name + '\n');
    require(listed.size() == 2 && listed.rbegin()->first == '/' + name, "any name is listed as it is");
    require(bytesOfFileName(fileNameFrom(name)) == name, "a name's bytes come back");
}

} // namespace

void streams(const QByteArray &input)
{
    checkSpdy(input);
    checkGuard(input);
    checkMarks(input);
    checkListing(input);
}

} // namespace gpuperch::fuzz
