#include "base/plainlog.h"
#include "models/tables/logbuffer.h"
#include "tests/fuzz/targets.h"

namespace gpuperch::fuzz {

namespace {

bool isCleanText(QStringView text, QStringView allowedControls = {})
{
    return text.isValidUtf16() && std::ranges::none_of(text, [allowedControls](QChar character) {
               return character.category() == QChar::Other_Control && !allowedControls.contains(character);
           });
}

/// Writes down what it is told. Text is clean, so control characters can set the rest apart from it.
struct Transcript : EscapeParser::Handler
{
    QString record;

    void print(QStringView text) override
    {
        require(!text.isEmpty() && isCleanText(text), "printed text is whole characters, and no controls");
        record += text;
    }

    void control(char code) override { record.append('\1').append(code); }
    void escape(char intermediate, char command) override { record.append('\2').append(intermediate).append(command); }

    void perform(const ControlSequence &sequence) override
    {
        require(!sequence.parameters.isEmpty(), "a sequence has a parameter");
        record.append('\3').append(sequence.leader).append(sequence.intermediate).append(sequence.command);
        for (const auto &[value, isSubparameter] : sequence.parameters) {
            require(value <= 9999, "a parameter is bounded");
            record += QString::number(value) + (isSubparameter ? '\4' : '\5');
        }
    }
};

QString transcriptOf(const QByteArrayList &chunks)
{
    EscapeParser parser;
    Transcript transcript;
    for (const QByteArray &chunk : chunks)
        parser.feed(chunk, transcript);
    return transcript.record;
}

QMap<qint64, LogLine> linesOf(const LogBuffer &buffer)
{
    QMap<qint64, LogLine> lines;
    for (qint64 number = buffer.firstLine(); number < buffer.endLine(); ++number)
        lines.insert(number, buffer.line(number));
    return lines;
}

void checkLine(const LogLine &line, const LogLimits &limits)
{
    require(isCleanText(line.text) && line.text.size() <= limits.lineLength, "a line is clean and bounded");
    int previous = -1;
    for (const LogLine::Span &span : line.spans)
        require(std::exchange(previous, span.start) < span.start && span.start < line.text.size(),
                "spans are in order");
}

/// Keeps a copy of the lines as a view does, from the changes that are reported. Each 0xff switches the source.
QMap<qint64, LogLine> viewOf(const QByteArray &input, const LogLimits &limits, bool isChunked)
{
    LogBuffer buffer(limits);
    QMap<qint64, LogLine> view;
    bool isSecond = true;
    for (const QByteArray &part : input.split('\xff')) {
        isSecond = !isSecond;
        for (const QByteArray &chunk : isChunked ? chunksOf(part, 7) : QByteArrayList{part}) {
            for (const qint64 number : buffer.append({{isSecond ? "b" : "a", chunk}})) {
                view[number] = buffer.line(number);
                checkLine(view[number], limits);
            }
            const qint64 count = buffer.endLine() - buffer.firstLine();
            require(count <= limits.lines && (count <= 1 || buffer.bytes() <= limits.bytes), "the buffer is bounded");
        }
    }
    view.erase(view.constBegin(), std::as_const(view).lowerBound(buffer.firstLine()));
    require(view == linesOf(buffer), "every change is reported");
    // A source's number tells only when it first wrote, which an empty piece counts as.
    for (LogLine &line : view)
        line.source = buffer.sources()[line.source] == "b" ? 1 : 0;
    return view;
}

} // namespace

void escapes(const QByteArray &input)
{
    const QString transcript = transcriptOf({input});
    require(transcriptOf(chunksOf(input, 1)) == transcript, "the parser says the same wherever the bytes are cut");
    require(transcriptOf({input, "\nend"}).endsWith("\1\nend"), "nothing swallows the next line");

    const LogLimits fewLines{.lines = 6, .lineLength = 21};
    require(viewOf(input, fewLines, true) == viewOf(input, fewLines, false),
            "the lines are the same wherever the bytes are cut");
    std::ignore = viewOf(input, {.bytes = 600}, true);

    const QString plain = plainLog(input);
    require(isCleanText(plain, u"\t\n") && plain.toUtf8().size() <= maxSavedLogBytes,
            "a saved log is clean and bounded");
    if (!plain.startsWith(QChar::ByteOrderMark))
        require(plainLog(plain.toUtf8()) == plain, "a saved log has nothing left to remove");
}

} // namespace gpuperch::fuzz
