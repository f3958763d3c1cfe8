#include "models/formats/roster/roster.h"

#include "models/domain/names.h"
#include "models/rules/classes/classnames.h"
#include "tests/support/await.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <QStringEncoder>

using namespace gpuperch;
using namespace gpuperch::test;

class RosterTest : public QObject
{
    Q_OBJECT

    static QString studentsOf(const QByteArray &bytes, const IdChoice &choice = {})
    {
        const Result<Roster> roster = parseRoster(bytes, choice);
        QStringList students;
        for (const Student &student : roster.value_or(Roster()).students)
            students.append(student.id + '=' + student.name);
        return roster ? students.join('|') : roster.error().message;
    }

    static QByteArray canvasExport()
    {
        return "Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (77),Current Score\n"
               ",,,,,Manual Posting,\n"
               "    Points Possible,,,,,10.00,(read only)\n"
               "\"Núñez, José\",4711,s1,jnunez,A,9,90\n"
               "\"Núñez, José\",4711,s1,jnunez,B,9,90\n"
               "\"Li, Wei\",4712,s2,wli,A,,\n"
               "\"Student, Test\",4999,,8f2c1d,A,,\n";
    }

private slots:
    void readsWhatProgramsSave_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        const QString plain = "id,name\njnunez,José Núñez\nwli,Wei Li\n";
        const auto add = [](const char *name, const QString &text) { QTest::newRow(name) << text.toUtf8(); };
        add("plain", plain);
        add("Excel", QChar(0xFEFF) + QString(plain).replace("\n", "\r\n"));
        add("semicolons", "sep=;\n" + QString(plain).replace(',', ';'));
        add("old line ends", QString(plain).replace('\n', '\r').trimmed());
        add("title and gaps",
            "Table 1,,\n\nID,ML 101,\n,,\n ID , NAME ,\n\njnunez , José Núñez,\n,,\nwli,Wei Li,\n,,\n");
        add("decomposed", plain.normalized(QString::NormalizationForm_D));
        add("typed wide, pasted", QString(plain).replace("wli", "ｗｌｉ").replace("jnunez", "jnunez\u200B"));
        add("rules and a total", "```\n" + plain + "---,---\nTotal,2\n");
        add("twice", plain + "JNunez,José Núñez\nid,name\n");
        add("Moodle", "First name,Last name,ID number,Username\nJosé,Núñez,,jnunez\nWei,Li,,wli\n");
        add("an empty column of IDs", "ID,Name,Surname,Login\n,José,Núñez,jnunez\n,Wei,Li,wli\n");
        QStringEncoder utf16(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
        QTest::newRow("Blackboard") << QByteArray(
            utf16(QString("\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Student ID\"\r\n"
                          "\"Núñez\"\t\"José\"\t\"jnunez\"\t\"1\"\r\n\"Li\"\t\"Wei\"\t\"wli\"\t\"\"\r\n")));
    }

    void readsWhatProgramsSave()
    {
        QFETCH(const QByteArray, bytes);
        QCOMPARE(studentsOf(bytes), "jnunez=José Núñez|wli=Wei Li");
    }

    void leavesOutCanvasOwnRowsAndOffersItsColumns()
    {
        QCOMPARE(studentsOf(canvasExport()), "4711=Núñez, José|4712=Li, Wei");
        QCOMPARE(parseRoster(canvasExport())->idColumns, (QStringList{"ID", "SIS Login ID", "SIS User ID"}));
        QCOMPARE(studentsOf(canvasExport(), {.demanded = "sis login id"}), "jnunez=Núñez, José|wli=Li, Wei");
        QCOMPARE(studentsOf(canvasExport(), {.usual = "SIS Login ID"}), "jnunez=Núñez, José|wli=Li, Wei");
        QCOMPARE(studentsOf("email\na@example.edu\n", {.usual = "SIS Login ID"}), "a@example.edu=");
        QCOMPARE(studentsOf("Matrikel;Name\n007;Bo\n", {.demanded = "Matrikel"}), "007=Bo");
        QCOMPARE(studentsOf("id\n4711.0\nv1.0\n"), "4711=|v1.0=");
        VERIFY_CONTAINS(studentsOf(canvasExport(), {.demanded = "Matrikel"}), "no column “Matrikel”");
    }

    void namesTheCause_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        const auto add = [](const QByteArray &bytes, const char *cause) { QTest::newRow(cause) << bytes << cause; };
        add("name\nBo\n", "no column for the students' IDs");
        add("id,name\n", "no students");
        add("id,name\r\n\r\na,Al\r\n,Bo\r\n", "Row 4: “Bo” has no ID under “id”");
        add("id,name\nbo,Bo Li\nBO,Bo Wu\n", "Rows 2 and 3 give two students the ID");
        add("name,id\nLi, Wei,wli\n", "Row 2: It has more cells");
        add("id,name\na,\"Al\nb,Bo\n", "Row 2: A quote opens");
        add("id\n1.23457E+11\n", "has rounded the ID");
        add("id\n" + QByteArray(255, 'a'), "at most 254 characters");
        add("id,name\na,Jos\xE9 N\n", "CSV UTF-8");
        add(QByteArray("PK\3\4\0\0", 6), "not Unicode text");
        add("id\n" + QByteArray(6 * 1024 * 1024, 'a'), "at most 5 MiB");
        QByteArray many = "id\n";
        for (int number = 0; number <= maxRosterStudents; ++number)
            many += QByteArray::number(number) + '\n';
        add(many, "at most 1000 students");
    }

    void namesTheCause()
    {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QString, cause);
        VERIFY_CONTAINS(errorOf(parseRoster(bytes)), cause);
    }

    void anyQuotedNameComesBack()
    {
        forSeeds(200, [](Random &random) {
            const QString separator = random.oneOf({",", ";", "\t"});
            const QString name = "x" + random.awkwardText().remove(QChar::Null).left(50);
            const QString text =
                "name" + separator + "login\n\"" + QString(name).replace('"', "\"\"") + '"' + separator + "bo";
            QCOMPARE(studentsOf(text.toUtf8()),
                     "bo=" + oneLine(name.simplified().normalized(QString::NormalizationForm_C)));
        });
    }

    // Classes that exist depend on these very names.
    void namesAreStable()
    {
        QCOMPARE(namespacesFor("ml", {"WLi"}).first(), "ml-wli");
        QCOMPARE(namespacesFor("ml", {"José.Núñez@example.edu"}), QStringList{"ml-jose-nunez--755f3b2189"});
        QCOMPARE(kubeconfigNameFor({"José.Núñez@example.edu"}), "José.Núñez@example.edu.kubeconfig");
        QCOMPARE(kubeconfigNameFor({"../x"}), "x~d6b96a97d1.kubeconfig");
    }

    void noTwoStudentsShareANamespaceOrAFile()
    {
        const QString className(30, 'c');
        QHash<QString, QString> keysByName;
        forSeeds(2000, [&](Random &random) {
            QString id = random.below(4) == 0 ? random.awkwardText() : QString();
            for (int count = 1 + random.below(4); count > 0; --count)
                id += random.oneOf({"a", "A", "á", ".", "-", "_", "/", "@", "王", "~", QString(70, 'x')});
            // Somebody whose ID spells out the name that another gets.
            const QString mimic = namespacesFor(className, {id}).last().mid(className.size() + 1);
            for (const Student &student : {Student{id}, Student{mimic}, Student{kubeconfigNameFor({id}).chopped(11)}}) {
                const QString file = kubeconfigNameFor(student);
                QVERIFY2(!file.contains('/') && !file.startsWith('.') && file.toUtf8().size() < 240, qPrintable(file));
                const QStringList namespaces = namespacesFor(className, student);
                QVERIFY(std::ranges::all_of(namespaces, isLabelName));
                for (const QString &name : namespaces + QStringList{file.toCaseFolded()}) {
                    QCOMPARE(keysByName.value(name, student.key()), student.key());
                    keysByName.insert(name, student.key());
                }
            }
        });
    }
};

REGISTER_SUITE(RosterTest);
#include "rostertest.moc"
