#include "models/rules/diagnosis/logrules.h"

#include "base/plainlog.h"
#include "base/text.h"
#include "models/rules/diagnosis/tracebacks.h"
#include "models/rules/input/outputnote.h"

#include <QRegularExpression>
#include <QSet>

namespace gpuperch {

namespace {

constexpr qsizetype excerptLines = 8;

/// Applies when its pattern occurs. In the message, %1 stands for the pattern's first group.
struct LogRule
{
    QRegularExpression pattern;
    LogFinding finding;
};

// clang-format off
const QList<LogRule> &causeRules()
{
    static const QList<LogRule> rules{
        {QRegularExpression(uR"(uncorrectable (?:ECC|NVLink) error|CUDA_ERROR_(?:ECC|NVLINK)_UNCORRECTABLE|GPU is lost|fallen off the bus)"
                            uR"(|Unable to determine the device handle for GPU)"_s),
         {Reason::NodeFault, Tr::tr("A GPU of its node failed. That is not the program's fault."), {Remedy::RunElsewhere}}},
        {QRegularExpression(uR"(Failed to initialize NVML: Unknown Error|Error 802: system not yet initialized|CUDA_ERROR_SYSTEM_NOT_READY)"_s),
         {Reason::NodeFault, Tr::tr("The GPU driver of its node is not working. That is not the program's fault."), {Remedy::RunElsewhere}}},
        {QRegularExpression(uR"((?:CUDA|HIP)(?: error:)? out of memory|CUDA_ERROR_OUT_OF_MEMORY|CUBLAS_STATUS_ALLOC_FAILED)"
                            uR"(|OOM when allocating .*GPU|RESOURCE_EXHAUSTED: Out of memory while trying to allocate)"_s),
         {Reason::GPUOutOfMemory, Tr::tr("The GPU ran out of memory; a smaller batch may fit."), {Remedy::EditCommand}}},
        {QRegularExpression(uR"((?:worker|DataLoader).*[Bb]us error|[Bb]us error.*(?:worker|shared memory|shm))"
                            uR"(|(?:insufficient|out of) shared memory|unable to write to file </torch_|/dev/shm.*No space left)"
                            uR"(|unable to allocate shared memory|Error while creating shared memory segment|failed to extend /dev/shm)"_s),
         {Reason::SharedMemory, Tr::tr("It most likely ran out of shared memory (/dev/shm)."), {Remedy::EnlargeSharedMemory}}},
        {QRegularExpression(uR"(NVIDIA driver on your system is too old|CUDA driver version is insufficient)"_s),
         {Reason::ExitCode, Tr::tr("The node's GPU driver is too old for the CUDA in this image. Use an image with an older CUDA."), {Remedy::EditImage}}},
        {QRegularExpression(uR"(No space left on device|Disk quota exceeded|PytorchStreamWriter failed writing)"_s),
         {Reason::ExitCode, Tr::tr("A disk is full. Free some room, or write to a larger volume."), {Remedy::EditVolumes}}},
        {QRegularExpression(uR"((?:ModuleNotFoundError|python[\d.]*): No module named '?([\w.]{1,80}))"_s),
         {Reason::ExitCode, Tr::tr("Python has no module %1. Use an image that has it or, in a run, add it to --requirements."), {Remedy::EditImage}}},
    };
    return rules;
}

/// What a worker says when another has failed. The cause is in that one's log, if anywhere.
const QList<LogRule> &echoRules()
{
    static const QList<LogRule> rules{
        {QRegularExpression(uR"(Watchdog caught collective operation timeout|Timed out waiting \d+ms for (?:recv|send) operation)"_s),
         {Reason::ExitCode, Tr::tr("It timed out waiting for the other workers. One of them probably died or hung first."), {Remedy::ShowLogs}}},
        {QRegularExpression(uR"((?:gloo|NCCL).*(?:Connection (?:closed|reset) by peer|remote process exited))"_s),
         {Reason::ExitCode, Tr::tr("It lost its connection to another worker, which probably failed first."), {Remedy::ShowLogs}}},
    };
    return rules;
}
// clang-format on

bool matchesAny(const QList<LogRule> &rules, const QString &line)
{
    return std::ranges::any_of(rules, [&line](const LogRule &rule) { return line.contains(rule.pattern); });
}

LogFinding onRank(std::optional<int> rank, LogFinding finding)
{
    if (rank)
        finding.message = Tr::tr("Rank %1: %2").arg(QString::number(*rank), finding.message);
    return finding;
}

std::optional<LogFinding> firstFindingAmong(const QList<LogRule> &rules, const QStringList &lines)
{
    for (const auto &[pattern, finding] : rules) {
        for (const QString &line : lines) {
            if (const QRegularExpressionMatch match = pattern.match(line); match.hasMatch())
                return onRank(rankOfLine(line),
                              {finding.reason, QString(finding.message).replace("%1"_L1, match.captured(1)),
                               finding.remedy, line});
        }
    }
    return std::nullopt;
}

/// Returns whether a line may come after the error that ends a program: the rest of its message, or a library's
/// farewell.
bool isAftermath(const QString &line)
{
    static const QRegularExpression aftermath(
        uR"(\A(\s|\[rank\d+\]|\[?[WEIF]\d{3,4} |\[[WEI] |wandb:|terminate called|Aborted|Exception |Last error:|Error:|ERROR|WARNING)"
        uR"(|For debugging|Compile with|[\w.]+(Error|Exception|Warning): )|Warning: |NCCL |\d%\||\A[A-Z](\S+ ){5,}.*[.?:]\z)"_s);
    return line.contains(aftermath) || matchesAny(causeRules(), line) || matchesAny(echoRules(), line);
}

/// The end of a log, without what the program has gone on from.
class LogEnd
{
public:
    explicit LogEnd(const QStringList &log) : m_lines(log)
    {
        // torchrun's own traceback and table follow those of its workers.
        const auto isLaunchers = [](const QString &line) { return line.contains("ChildFailedError:"_L1); };
        const qsizetype summary = std::ranges::find_if(log, isLaunchers) - log.begin();
        m_summary = log.mid(summary).join(u'\n');
        m_lines.resize(summary);
        for (const Traceback &own : tracebacksIn(log.mid(0, summary + 1))) {
            if (own.lines.last() == summary)
                m_lines.resize(own.lines.first());
        }

        m_errors = tracebacksIn(m_lines);
        QSet<qsizetype> ofErrors;
        for (const Traceback &each : std::as_const(m_errors))
            ofErrors.unite({each.lines.begin(), each.lines.end()});
        m_start = m_lines.size();
        while (m_start > 0 && (ofErrors.contains(m_start - 1) || isAftermath(m_lines[m_start - 1])))
            --m_start;
        m_errors.removeIf([this](const Traceback &each) { return !each.rank && each.lines.last() < m_start; });
    }

    /// Returns the lines that the program has not gone on from, and those of the ranks' uncaught errors.
    [[nodiscard]] QStringList lines() const
    {
        QStringList kept;
        for (qsizetype position = 0; position < m_lines.size(); ++position) {
            const std::optional<int> rank = rankOfLine(m_lines[position]);
            const bool hasFailed = rank && std::ranges::find(m_errors, rank, &Traceback::rank) != m_errors.end();
            if (position >= m_start || hasFailed)
                kept.append(m_lines[position]);
        }
        return kept;
    }

    /// torchrun's "root cause" is often a rank that has only lost its connection, so the order of the log counts
    /// instead.
    [[nodiscard]] std::optional<LogFinding> firstOwnError() const
    {
        for (const Traceback &first : m_errors) {
            // Of a chain, the last is the one that ended the program.
            const Traceback &last =
                *std::ranges::find(m_errors.crbegin(), m_errors.crend(), first.rank, &Traceback::rank);
            if (matchesAny(echoRules(), last.error))
                continue;
            QStringList excerpt;
            for (const qsizetype position : last.lines.last(std::min(last.lines.size(), excerptLines)))
                excerpt.append(m_lines[position]);
            const QString message = Tr::tr("%1 (%2, line %3).")
                                        .arg(oneLine(last.error, 160), oneLine(last.file.section(u'/', -1), 60),
                                             QString::number(last.line));
            return onRank(last.rank, {Reason::ExitCode, message, {Remedy::ShowLogs}, excerpt.join(u'\n')});
        }
        return std::nullopt;
    }

    [[nodiscard]] std::optional<LogFinding> killedWorker() const
    {
        static const QRegularExpression entry(uR"(rank\s*: (\d{1,6})[^\n]*\n\s*exitcode\s*: -(7|9|11)\b[^\n]*)"_s);
        const QRegularExpressionMatch match = entry.match(m_summary);
        if (!match.hasMatch())
            return std::nullopt;
        const int signal = match.captured(2).toInt();
        LogFinding finding{Reason::ExitCode, Tr::tr("It crashed with a segmentation fault."), {Remedy::ShowLogs}};
        if (signal == 9)
            finding = {Reason::OutOfMemory,
                       Tr::tr("It was killed, probably for lack of memory (not GPU memory)."),
                       {Remedy::EditResources}};
        else if (signal == 7)
            finding = {Reason::SharedMemory,
                       Tr::tr("It ended with a bus error, most likely for lack of shared memory (/dev/shm)."),
                       {Remedy::EnlargeSharedMemory}};
        finding.excerpt = match.captured();
        return onRank(match.captured(1).toInt(), finding);
    }

private:
    QStringList m_lines;
    QString m_summary;
    QList<Traceback> m_errors;
    qsizetype m_start = 0;
};

} // namespace

LogFinding readFailureLog(const QByteArray &tail)
{
    QStringList lines = plainLog(tail).split(u'\n', Qt::SkipEmptyParts);
    lines.removeIf(
        [](const QString &line) { return offsetInOutputNote(line.toUtf8()) || offsetInEndNote(line.toUtf8()); });
    for (QString &line : lines)
        line.truncate(400);
    const LogEnd end(lines);
    for (const std::optional<LogFinding> &finding : {firstFindingAmong(causeRules(), end.lines()), end.firstOwnError(),
                                                     end.killedWorker(), firstFindingAmong(echoRules(), end.lines())}) {
        if (finding)
            return *finding;
    }
    return {.excerpt = lines.last(std::min(lines.size(), excerptLines)).join(u'\n')};
}

} // namespace gpuperch
