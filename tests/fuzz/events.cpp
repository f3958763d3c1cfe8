#include "models/curves/eventparser.h"
#include "tests/fuzz/targets.h"
#include "tests/support/eventfile.h"

namespace gpuperch::fuzz {

void events(const QByteArray &input)
{
    // No mutation gets a checksum right, so the input is also cut into events and values, which are framed here.
    QByteArray framed = test::eventRecord(input) + test::summaryRecord(input, 1, 1000);
    for (const QByteArray &value : chunksOf(input, 200))
        framed += test::summaryRecord(value, 2, 1000);

    for (const QByteArray &file : {input, framed}) {
        EventParser whole;
        whole.feed(file);
        require(whole.state().offset <= file.size(), "it reads no further than the file goes");
        require(file != framed || whole.state().offset == file.size(), "a record that makes no sense is passed over");
        const QHash<QString, ScalarPoints> expected = whole.takePoints();

        EventParser piecewise;
        for (const QByteArray &chunk : chunksOf(file, 50))
            piecewise.feed(chunk);
        require(piecewise.takePoints() == expected, "the points do not depend on where the file is cut");
        require(piecewise.state().offset == whole.state().offset, "nor does the place that is reached");
    }
}

} // namespace gpuperch::fuzz
