#include "widgets/classes/enrolmentdialog.h"

#include "base/duration.h"
#include "models/domain/cluster.h"
#include "models/domain/names.h"
#include "models/feeds/classfeed.h"
#include "models/rules/classes/classnames.h"
#include "widgets/look/controls.h"
#include "widgets/look/rowtable.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDateTime>
#include <QFileDialog>
#include <QLineEdit>

namespace gpuperch {

namespace {

QString typedPath(const QLineEdit *editor)
{
    const QString path = editor->text().trimmed();
    return path.startsWith("~/"_L1) ? QDir::home().filePath(path.sliced(2)) : path;
}

RowTable::Row previewRowOf(const QString &className, const Admission &admission)
{
    const Seat &seat = admission.seat;
    const QString nameSpace = !seat.nameSpace.isEmpty() ? seat.nameSpace
                              : className.isEmpty()     ? QString()
                                                        : namespacesFor(className, seat.student).first();
    const QString change =
        QStringList{Tr::tr("Joins"), Tr::tr("New kubeconfig"), Tr::tr("No change")}.at(admission.change);
    return {seat.student.key(),
            {seat.student.title(), seat.student.id, nameSpace, change},
            admission.change == Admission::Unchanged ? Tone::Neutral : Tone::Good};
}

} // namespace

QString usualKubeconfigFolder(const QString &className)
{
    return QDir::home().filePath((className.isEmpty() ? u"class"_s : className) + "-kubeconfigs"_L1);
}

EnrolmentDialog::EnrolmentDialog(const ClassFeed &feed, const QString &className, const QString &folder,
                                 QWidget *parent)
    : FormDialog(
          className.isEmpty() ? Tr::tr("New class") : Tr::tr("Add students to %1").arg(className),
          className.isEmpty()
              ? Tr::tr("Each student gets a space of their own (a namespace) with a GPU quota and storage, and an "
                       "access file (kubeconfig) that opens only that space.")
              : Tr::tr("Give the whole roster, or only the latecomers. Those who are in the class keep what they "
                       "have."),
          className.isEmpty() ? Tr::tr("Create") : Tr::tr("Add"), parent),
      m_feed(feed),
      m_cluster(feed.cluster()),
      m_name(new QLineEdit(className)),
      m_roster(new QLineEdit),
      m_idColumn(makeComboBox()),
      m_preview(new RowTable({{Tr::tr("Student"), 150, 1},
                              {Tr::tr("ID"), 130, 1, RowTable::Column::Secondary},
                              {Tr::tr("Namespace"), 150, 1, RowTable::Column::Secondary},
                              {Tr::tr("Change"), 140, 0, RowTable::Column::Pill}})),
      m_summary(makeParagraph({}, role::muted)),
      m_gpus(new QLineEdit(QString::number(course().settings.gpus))),
      m_volumeSize(new QLineEdit(course().settings.volumeSize)),
      m_storageClass(new QLineEdit(course().settings.storageClass)),
      m_validity(new QLineEdit(exactDurationText(course().settings.validity))),
      m_folder(new QLineEdit(folder)),
      m_renews(new QCheckBox(Tr::tr("Give everybody on the roster a new kubeconfig")))
{
    m_name->setPlaceholderText(u"ml-101"_s);
    m_name->setFixedWidth(150);
    m_roster->setPlaceholderText(Tr::tr("A CSV file"));
    m_idColumn->setFixedWidth(150);
    m_storageClass->setPlaceholderText(Tr::tr("The default"));
    m_preview->setAccessibleName(Tr::tr("Students on the roster"));
    m_preview->setSelectionMode(QTableView::NoSelection);
    m_preview->setFixedSize(740, 190);
    QHBoxLayout *source = row({labelled(Tr::tr("Name"), m_name), makePathField(Tr::tr("Roster"), m_roster, false),
                               labelled(Tr::tr("ID column"), m_idColumn)},
                              12);
    source->setStretch(1, 1);
    addWidget(fill(new QWidget, source));
    addWidget(fill(makeCard(), row({m_preview}), 2, 4));
    addWidget(m_summary);
    addWidget(fill(new QWidget,
                   row({labelled(Tr::tr("GPUs for each"), m_gpus), labelled(Tr::tr("Volume size"), m_volumeSize),
                        labelled(Tr::tr("Storage class"), m_storageClass), labelled(Tr::tr("Valid for"), m_validity)},
                       12)));
    addWidget(makePathField(Tr::tr("Folder for the kubeconfigs"), m_folder, true));
    addWidget(m_renews);
    setShown(m_name, className.isEmpty());
    m_renews->setVisible(!className.isEmpty());
    (className.isEmpty() ? m_name : m_roster)->setFocus();

    m_typing.setSingleShot(true);
    m_typing.setInterval(150);
    connect(&m_typing, &QTimer::timeout, this, &EnrolmentDialog::showPreview);
    for (const QLineEdit *editor : {m_name, m_roster, m_folder})
        connect(editor, &QLineEdit::textChanged, &m_typing, qOverload<>(&QTimer::start));
    connect(m_roster, &QLineEdit::textChanged, this, [this] { m_chosenColumn.clear(); });
    connect(m_renews, &QCheckBox::toggled, this, &EnrolmentDialog::showPreview);
    connect(m_idColumn, &QComboBox::activated, this, [this] {
        m_chosenColumn = m_idColumn->currentText();
        showPreview();
    });
    setAction([this](QObject *, const Callback<void> &done) { enrolAll(done); });
    showPreview();
}

QWidget *EnrolmentDialog::makePathField(const QString &label, QLineEdit *editor, bool isFolder)
{
    QPushButton *button = makeButton(Tr::tr("Choose…"));
    connect(button, &QPushButton::clicked, this, [=, this] {
        auto *dialog = new QFileDialog(this, label);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(isFolder ? QFileDialog::Directory : QFileDialog::ExistingFile);
        connect(dialog, &QFileDialog::fileSelected, editor, &QLineEdit::setText);
        dialog->open();
    });
    editor->setAccessibleName(label);
    return fill(new QWidget, column({makeLabel(label, role::muted), row({editor, button})}, 4));
}

Course EnrolmentDialog::course() const
{
    const QString name = m_name->text().trimmed();
    const Course *known = m_feed.cluster() == m_cluster ? m_feed.course(name) : nullptr;
    return known ? *known : Course{{.name = name}};
}

Result<Roster> EnrolmentDialog::roster() const
{
    const QString path = typedPath(m_roster);
    if (path.isEmpty())
        return badInput(Tr::tr("Choose the roster, as a spreadsheet, Canvas, Moodle or Blackboard saves it. It needs a "
                               "column id, username, login or email."));
    // Reading a pipe or a device could hold up the window.
    if (!QFileInfo(path).isFile())
        return badInput(Tr::tr("There is no file %1.").arg(path));
    return readRosterFile(path).and_then(
        [this](const QByteArray &bytes) { return parseRoster(bytes, {m_chosenColumn, course().settings.idColumn}); });
}

Enrolment EnrolmentDialog::enrolmentOf(const Roster &roster) const
{
    const QString name = m_name->text().trimmed();
    const QString folder = typedPath(m_folder);
    return {{.name = name,
             .gpus = isCount(m_gpus->text()) ? m_gpus->text().toInt() : -1,
             .volumeSize = m_volumeSize->text().trimmed(),
             .storageClass = m_storageClass->text().trimmed(),
             .validity = parseDuration(m_validity->text()).value_or(std::chrono::seconds()),
             .idColumn = roster.idColumn},
            roster.students,
            folder.isEmpty() ? usualKubeconfigFolder(name) : folder,
            m_renews->isChecked()};
}

void EnrolmentDialog::showPreview()
{
    const Course before = course();
    const Result<Roster> read = roster();
    const Roster found = read.value_or(Roster());
    m_folder->setPlaceholderText(usualKubeconfigFolder(before.settings.name));
    // After a bad choice, the others stay on offer.
    if (read || m_chosenColumn.isEmpty()) {
        m_idColumn->clear();
        m_idColumn->addItems(found.idColumns);
        m_idColumn->setCurrentText(found.idColumn);
    }
    m_idColumn->setEnabled(m_idColumn->count() > 1);

    const Result<QList<Admission>> plan = read.and_then([&](const Roster &) {
        return planEnrolment(*m_cluster->classControl(), enrolmentOf(found), before.seats,
                             QDateTime::currentSecsSinceEpoch());
    });
    QList<RowTable::Row> rows;
    for (const Admission &admission : plan.value_or(QList<Admission>()))
        rows.append(previewRowOf(before.settings.name, admission));
    m_preview->setRows(rows);
    if (!plan)
        m_summary->setText(plan.error().message);
    else if (before.seats.isEmpty())
        m_summary->setText(Tr::tr("%1 on the roster.").arg(studentCountText(rows.size())));
    else
        m_summary->setText(Tr::tr("%1 on the roster, and %2 of them not yet in %3.")
                               .arg(studentCountText(rows.size()))
                               .arg(std::ranges::count(*plan, Admission::Added, &Admission::change))
                               .arg(before.settings.name));
}

void EnrolmentDialog::enrolAll(const Callback<void> &done)
{
    m_typing.stop();
    const Result<Enrolment> enrolment = roster().map(std::bind_front(&EnrolmentDialog::enrolmentOf, this));
    if (!enrolment) {
        done(failure(enrolment.error()));
        return;
    }
    m_calls = std::make_unique<QObject>();
    enrol(
        *m_cluster, *enrolment, m_calls.get(), [this](const QString &progress) { m_summary->setText(progress); },
        [this, enrolment, done](const Result<QList<Admission>> &admissions) {
            if (!admissions)
                showPreview();
            done(admissions.map([&](const QList<Admission> &all) { emit enrolled(*enrolment, all); }));
        });
}

} // namespace gpuperch
