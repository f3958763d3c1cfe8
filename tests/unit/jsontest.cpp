#include "base/json.h"

#include "tests/support/random.h"
#include "tests/support/suite.h"

using namespace gpuperch;
using namespace gpuperch::test;

class JsonTest : public QObject
{
    Q_OBJECT

private slots:
    void whatIsMissingOrOfAnotherTypeReadsAsEmpty()
    {
        const Json root = parseJson(json("{'a': [{'b': 'x'}, 3], 'a.b': 1, 'big': 18446744073709551615, 'half': 1.5}"));
        QCOMPARE(textAt(root, "a.0.b"), "x");
        QCOMPARE(asInt(memberOf(root, "a.b")), 1);
        for (const char *path : {"a.b", "a.2", "a.1.b", "a.-1", "a.0.b.0", "none.0"})
            QCOMPARE(valueAt(root, path), Json());
        QCOMPARE(objectsAt(root, "a").last(), Json::object());
        QCOMPARE(asInteger(valueAt(root, "big"), -1), -1);
        QCOMPARE(asInt(valueAt(root, "half"), -1), -1);
        QCOMPARE(keysOf(valueAt(root, "a")), {});
    }

    void aNullRemovesExceptInAPatch()
    {
        Json root = parseJson(json("{'a': {'b': 1, 'c': 2}, 'd': 'text'}"));
        setAt(root, "a.b", nullptr);
        setAt(root, "x.y", nullptr);
        removeAt(root, "d.e");
        setInPatch(root, "a.c", nullptr);
        QCOMPARE(jsonBytes(root), json("{'a':{'c':null},'d':'text'}"));
        setAt(root, "d.e", 1);
        QCOMPARE(asInt(valueAt(root, "d.e")), 1);
    }

    void wholeNumbersHaveNoFraction() { QCOMPARE(jsonBytes(JsonArray{2.0, 0.5, 1e300}), "[2,0.5,1e+300]"); }

    void deepNestingIsRefusedBeforeItCanExhaustTheStack()
    {
        QCOMPARE(parseJson(QByteArray(1'000'000, '[') + QByteArray(1'000'000, ']')), Json());
    }

    void halfASurrogatePairSpoilsOnlyItself()
    {
        const Json texts = parseJson(json("['caf\\udce9', '\\ud83d', '\\ud83d\\ude00', '\\\\ud83d']"));
        QCOMPARE(asTexts(texts), (QStringList{"caf�", "�", "😀", "\\ud83d"}));
    }

    void anyTextComesBack()
    {
        forSeeds(200, [](Random &random) {
            const QString key = random.awkwardText();
            const QString text = QChar(0xfeff) + random.awkwardText();
            Json object;
            setMember(object, key, text);
            const Json read = parseJson(jsonBytes(object));
            QCOMPARE(keysOf(read), QStringList{key});
            QCOMPARE(asText(memberOf(read, key)), text);
        });
    }
};

REGISTER_SUITE(JsonTest);
#include "jsontest.moc"
