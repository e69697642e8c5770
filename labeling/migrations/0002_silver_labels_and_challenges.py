import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models

import workspace.fields


def keep_present_labels(apps: Apps, _: object) -> None:
    silver = apps.get_model("labeling", "SilverLabel")
    results = apps.get_model("labeling", "Result").objects.filter(decided_as__in=["rule", "model"])
    latest = dict(apps.get_model("labeling", "CardVersion").objects.order_by("number").values_list("project", "pk"))
    kept = (
        silver(ticket_id=ticket, card_id=latest[project], source=source, question=question, label=label)
        for ticket, project, source, labels in results.values_list("ticket", "project", "decided_as", "labels")
        for question, label in labels.items()
    )
    silver.objects.bulk_create(kept, batch_size=2000)


class Migration(migrations.Migration):
    dependencies = [("labeling", "0001_initial")]

    operations = [
        migrations.AddField(model_name="decision", name="replaced", field=workspace.fields.CanonicalJSON(null=True)),
        migrations.AlterField(
            model_name="round",
            name="kind",
            field=models.CharField(
                choices=[
                    ("sample", "Sample"),
                    ("pilot", "Pilot"),
                    ("top-up", "Top Up"),
                    ("challenge", "Challenge"),
                    ("imported", "Imported"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="SilverLabel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.CharField(max_length=12)),
                ("question", models.TextField()),
                ("label", models.TextField()),
                (
                    "card",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="labeling.cardversion"
                    ),
                ),
                (
                    "ticket",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="silver_labels",
                        to="labeling.ticket",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("ticket", "source", "question"), name="one_silver_label")
                ]
            },
        ),
        migrations.RunPython(keep_present_labels, migrations.RunPython.noop),
    ]
