#include "k8s/streams/podshell.h"

#include <QUuid>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr qsizetype maxComplaintBytes = 4096;
constexpr qsizetype maxAnswerBytes = 512 * 1024 * 1024;
constexpr qsizetype inputChunkBytes = 4 * 1024 * 1024;
constexpr qsizetype messageBytes = 64 * 1024;

// Each script and chunk of input comes behind a line with the mark and its size, which dd reads to the byte. A line
// that does not announce a script ends the shell, so that input which a command left unread is never run.
// The runtime gives the shell a process group of its own.
constexpr auto shellLoop = R"sh(
export LC_ALL=C QUOTING_STYLE=literal
unset TAR_OPTIONS CDPATH
mark=$1
for tool in $2; do
  command -v $tool >/dev/null || { echo "$tool is missing" >&2; exit 127; }
done
dd iflag=fullblock status=none count=0 </dev/null || exit 127
chunk() { dd bs="$1" count=1 iflag=fullblock status=none; }
take() {
  while read -r sign size && [ "$sign" = "$mark" ]; do
    [ "$size" != 0 ] || return 0
    chunk "$size" || break
  done
  return 1
}
answer() {
  { said=$("$@" 2>&1 >&3); } 3>&1
  set -- $?
  printf '%s%s %.4000s%s' "$mark" "$1" "$said" "$mark"
  return "$1"
}
leave() { :; }
trap 'trap "" TERM; kill -TERM -$$ 2>/dev/null; leave' EXIT
trap 'exit 1' PIPE TERM
while read -r sign size && [ "$sign" = "$mark!" ]; do eval "$(chunk "$size")"; done
)sh";

} // namespace

PodShell::PodShell(ApiClient &client, const PodContainer &place, std::optional<QDeadlineTimer> deadline,
                   QLatin1StringView tools)
    : m_mark(QUuid::createUuid().toByteArray(QUuid::Id128)),
      m_deadline(deadline),
      m_process(client, place,
                {u"sh"_s, u"-c"_s, QString::fromLatin1(shellLoop), u"sh"_s, QString::fromLatin1(m_mark), tools},
                PodProcess::Input::Stream, nullptr, PodProcess::InputEnd::WithConnection),
      m_output(m_mark)
{
    QObject::connect(&m_process, &RemoteProcess::started, &m_loop, [this] { m_hasStarted = true; });
    QObject::connect(&m_process, &RemoteProcess::output, &m_loop,
                     [this](const QByteArray &bytes) { m_output.append(bytes); });
    QObject::connect(&m_process, &RemoteProcess::errorOutput, &m_loop,
                     [this](const QByteArray &bytes) { m_complaint = (m_complaint + bytes).left(maxComplaintBytes); });
    QObject::connect(&m_process, &RemoteProcess::finished, &m_loop,
                     [this](const Result<int> &status) { m_ending = status; });
    // A request to stop is no event, and would not end the wait for one.
    m_heartbeat.start(50ms);
}

// In braces, a script that is cut short is a syntax error, and none of it runs.
Result<void> PodShell::start(const QByteArray &script)
{
    const QByteArray whole = "{\n" + script + "\n}";
    return send(m_mark + "! " + QByteArray::number(whole.size()) + '\n' + whole);
}

Result<void> PodShell::startInBackground(const QByteArray &script)
{
    return start("{\n" + script + "\n} </dev/null &");
}

Result<void> PodShell::write(QByteArrayView bytes)
{
    return m_input.append(bytes).size() < inputChunkBytes ? Result<void>() : flushInput();
}

Result<void> PodShell::endInput()
{
    return flushInput().and_then([this] { return send(m_mark + " 0\n"); });
}

Result<void> PodShell::read(const Sink &sink)
{
    QByteArray outcome;
    const Sink keep = [&outcome](const QByteArray &bytes) {
        outcome.append(bytes).truncate(maxComplaintBytes);
        return Result<void>();
    };
    return readToMark(sink).and_then([&] { return readToMark(keep); }).and_then([&]() -> Result<void> {
        const qsizetype space = outcome.indexOf(' ');
        if (outcome.left(space) == "0")
            return {};
        const QString complaint = oneLine(QString::fromUtf8(outcome.sliced(space + 1)).trimmed());
        return failure({Error::Refused,
                        complaint.isEmpty()
                            ? Tr::tr("The pod's command ended with exit status %1.").arg(outcome.left(space).toInt())
                            : complaint});
    });
}

Result<QByteArray> PodShell::read()
{
    QByteArray answer;
    return readInto(answer).map([&answer] { return answer; });
}

Result<void> PodShell::readInto(QByteArray &answer)
{
    const Sink keep = [&answer](const QByteArray &bytes) -> Result<void> {
        if (answer.append(bytes).size() <= maxAnswerBytes)
            return {};
        return failure({Error::Incompatible,
                        Tr::tr("The pod's answer is longer than 512 MiB. Choose a folder with fewer files.")});
    };
    return read(keep);
}

Result<QByteArray> PodShell::ask(const QByteArray &commands)
{
    return startInBackground("step() {\n" + commands + "\n}\nanswer step").and_then([this] { return read(); });
}

Result<void> PodShell::send(const QByteArray &bytes)
{
    for (qsizetype start = 0; start < bytes.size(); start += messageBytes) {
        while (!m_hasStarted || m_process.isCongested() || m_ending || mustStop()) {
            if (const Result<void> waited = awaitEvents(); !waited)
                return waited;
        }
        m_process.write(bytes.mid(start, messageBytes));
    }
    return {};
}

Result<void> PodShell::flushInput()
{
    if (m_input.isEmpty())
        return {};
    const QByteArray chunk = std::exchange(m_input, {});
    return send(m_mark + ' ' + QByteArray::number(chunk.size()) + '\n').and_then([&] { return send(chunk); });
}

Result<void> PodShell::readToMark(const Sink &sink)
{
    for (;;) {
        const MarkFinder::Part part = m_output.take();
        Result<void> step = part.bytes.isEmpty() ? Result<void>() : sink(part.bytes);
        if (step && !part.endsAtMark)
            step = awaitEvents();
        if (!step || part.endsAtMark)
            return step;
    }
}

Result<void> PodShell::awaitEvents()
{
    if (mustStop())
        return failure({Error::Cancelled, Tr::tr("It was cancelled.")});
    if (!m_ending) {
        m_loop.processEvents(QEventLoop::WaitForMoreEvents);
        return {};
    }
    const QString complaint = oneLine(QString::fromUtf8(m_complaint).trimmed());
    if (*m_ending == 127)
        return failure({Error::Incompatible,
                        Tr::tr("Files need sh, tar, find and the core utilities in the container, from GNU or from "
                               "BusyBox 1.29 or later. Use another image, or reach the claim as pvc/CLAIM:PATH."),
                        complaint});
    if (!*m_ending)
        return failure(m_ending->error());
    return failure({Error::Unreachable, Tr::tr("The connection to the pod was lost. Try again."), complaint});
}

bool PodShell::mustStop() const
{
    return m_deadline ? m_deadline->hasExpired() : QThread::currentThread()->isInterruptionRequested();
}

} // namespace gpuperch::k8s
