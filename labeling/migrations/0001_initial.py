import django.db.models.deletion
import workspace.fields
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('workspace', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Ticket',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=255)),
                ('subject', models.TextField()),
                ('text', models.TextField()),
                ('fingerprint', models.CharField(max_length=32)),
                ('body_fingerprint', models.CharField(max_length=32, null=True)),
                ('created', models.DateTimeField(null=True)),
                ('columns', workspace.fields.CanonicalJSON()),
                ('job', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='workspace.job')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='tickets', to='workspace.project')),
            ],
        ),
        migrations.CreateModel(
            name='CardDraft',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('document', models.TextField()),
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='card_draft', to='workspace.project')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='CardVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('document', models.TextField()),
                ('number', models.PositiveIntegerField()),
                ('merges', workspace.fields.CanonicalJSON(default=dict)),
                ('published_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='cards', to='workspace.project')),
                ('published_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Column',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('shown', models.BooleanField(default=False)),
                ('sliced', models.BooleanField(default=False)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='columns', to='workspace.project')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='GoldSet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('name', models.CharField(max_length=80)),
                ('digest', models.CharField(max_length=64)),
                ('facts', workspace.fields.CanonicalJSON()),
                ('frozen_at', models.DateTimeField(null=True)),
                ('used_at', models.DateTimeField(null=True)),
                ('card', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='labeling.cardversion')),
                ('frozen_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='gold_sets', to='workspace.project')),
            ],
        ),
        migrations.CreateModel(
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slots', models.PositiveSmallIntegerField()),
                ('free', models.PositiveSmallIntegerField()),
                ('open', models.BooleanField()),
                ('closed_at', models.DateTimeField(null=True)),
                ('seen_at', models.DateTimeField(null=True)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspace.project')),
                ('ticket', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='items', to='labeling.ticket')),
            ],
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slot', models.PositiveSmallIntegerField(null=True)),
                ('state', models.CharField(choices=[('leased', 'Leased'), ('judged', 'Judged'), ('skipped', 'Skipped')], max_length=10)),
                ('expires_at', models.DateTimeField(null=True)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspace.project')),
                ('user', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='labeling.item')),
            ],
        ),
        migrations.CreateModel(
            name='Judgment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('issues', workspace.fields.CanonicalJSON()),
                ('labels', workspace.fields.CanonicalJSON()),
                ('unsure', models.BooleanField(db_default=False)),
                ('reason', models.TextField(db_default='')),
                ('note', models.TextField(db_default='')),
                ('at', models.DateTimeField()),
                ('rater', models.CharField(max_length=150)),
                ('tiebreak', models.BooleanField(db_default=False)),
                ('by_lead', models.BooleanField(db_default=False)),
                ('seconds', models.FloatField(null=True)),
                ('card', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='labeling.cardversion')),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='judgments', to='labeling.item')),
            ],
        ),
        migrations.CreateModel(
            name='Labeler',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('cursor', models.BigIntegerField(default=0)),
                ('card_number', models.PositiveIntegerField()),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='workspace.project')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Result',
            fields=[
                ('ticket', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='result', serialize=False, to='labeling.ticket')),
                ('status', models.CharField(choices=[('agreed', 'Agreed'), ('adjudicated', 'Adjudicated'), ('human', 'Imported, made by people'), ('rule', 'Imported, made by rules'), ('model', 'Imported, made by a model'), ('differ', 'The judgments differ'), ('unsure', 'Someone was unsure'), ('alone', 'No second judgment'), ('audit', 'Drawn for an audit'), ('contrary', 'Contradicts its earlier label'), ('incomplete', 'A question has no label yet')], max_length=12)),
                ('labels', workspace.fields.CanonicalJSON()),
                ('several', workspace.fields.CanonicalJSON()),
                ('decided_as', models.CharField(max_length=12)),
                ('version', models.PositiveIntegerField(db_default=1)),
            ],
        ),
        migrations.CreateModel(
            name='GoldTicket',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=255)),
                ('subject', models.TextField()),
                ('text', models.TextField()),
                ('fingerprint', models.CharField(max_length=32)),
                ('text_digest', models.CharField(max_length=64)),
                ('split', models.CharField(max_length=4)),
                ('labels', workspace.fields.CanonicalJSON()),
                ('slices', workspace.fields.CanonicalJSON()),
                ('source', models.CharField(max_length=12)),
                ('several', workspace.fields.CanonicalJSON()),
                ('gold_set', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='tickets', to='labeling.goldset')),
                ('item', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='labeling.item')),
                ('ticket', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='frozen', to='labeling.ticket')),
            ],
        ),
        migrations.CreateModel(
            name='Exposure',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('ticket', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='exposures', to='labeling.ticket')),
            ],
        ),
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('issues', workspace.fields.CanonicalJSON()),
                ('labels', workspace.fields.CanonicalJSON()),
                ('cause', models.CharField(choices=[('slip', 'A slip'), ('gap', 'A gap in the card'), ('ambiguous', 'An ambiguous ticket'), ('confirmed', 'Nothing was wrong')], max_length=10)),
                ('note', models.TextField()),
                ('own', models.BooleanField()),
                ('audit', models.BooleanField()),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('card', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='labeling.cardversion')),
                ('lead', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('ticket', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='labeling.ticket')),
            ],
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('issues', workspace.fields.CanonicalJSON()),
                ('labels', workspace.fields.CanonicalJSON()),
                ('unsure', models.BooleanField(db_default=False)),
                ('reason', models.TextField(db_default='')),
                ('note', models.TextField(db_default='')),
                ('at', models.DateTimeField()),
                ('card', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='labeling.cardversion')),
                ('judgment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='labeling.judgment')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Round',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('kind', models.CharField(choices=[('sample', 'Sample'), ('pilot', 'Pilot'), ('top-up', 'Top Up'), ('imported', 'Imported')], max_length=10)),
                ('overlap', models.PositiveSmallIntegerField()),
                ('size', models.PositiveIntegerField()),
                ('design', workspace.fields.CanonicalJSON()),
                ('agents_only', models.BooleanField(default=False)),
                ('paused', models.BooleanField(default=False)),
                ('started_at', models.DateTimeField(auto_now_add=True)),
                ('closed_at', models.DateTimeField(null=True)),
                ('card', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='labeling.cardversion')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rounds', to='workspace.project')),
                ('started_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddField(
            model_name='judgment',
            name='round',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='judgments', to='labeling.round'),
        ),
        migrations.AddField(
            model_name='item',
            name='round',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='items', to='labeling.round'),
        ),
        migrations.AddConstraint(
            model_name='cardversion',
            constraint=models.UniqueConstraint(fields=('project', 'number'), name='one_card_per_number'),
        ),
        migrations.AddConstraint(
            model_name='goldset',
            constraint=models.UniqueConstraint(fields=('project', 'number'), name='one_gold_set_per_number'),
        ),
        migrations.AddConstraint(
            model_name='goldset',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_gold_set_per_name'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(condition=models.Q(('expires_at__isnull', False)), fields=['project', 'expires_at'], name='leases'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(condition=models.Q(('expires_at__isnull', False)), fields=['user', 'project'], name='leases_by_person'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('item', 'user'), name='one_assignment_per_person'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('item', 'slot'), name='one_assignment_per_slot'),
        ),
        migrations.AddConstraint(
            model_name='labeler',
            constraint=models.UniqueConstraint(fields=('project', 'user'), name='one_cursor_per_person'),
        ),
        migrations.AddField(
            model_name='result',
            name='decision',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='labeling.decision'),
        ),
        migrations.AddField(
            model_name='result',
            name='item',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='labeling.item'),
        ),
        migrations.AddField(
            model_name='result',
            name='project',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='results', to='workspace.project'),
        ),
        migrations.AddIndex(
            model_name='ticket',
            index=models.Index(fields=['project', 'id', 'job'], name='tickets_in_order'),
        ),
        migrations.AddIndex(
            model_name='ticket',
            index=models.Index(fields=['project', 'fingerprint'], name='identical_texts'),
        ),
        migrations.AddIndex(
            model_name='ticket',
            index=models.Index(condition=models.Q(('body_fingerprint__isnull', False)), fields=['body_fingerprint'], name='bodies'),
        ),
        migrations.AddConstraint(
            model_name='ticket',
            constraint=models.UniqueConstraint(fields=('project', 'key'), name='one_ticket_per_id'),
        ),
        migrations.AddIndex(
            model_name='goldticket',
            index=models.Index(fields=['gold_set', 'id'], name='frozen_in_order'),
        ),
        migrations.AddIndex(
            model_name='goldticket',
            index=models.Index(fields=['gold_set', 'fingerprint'], name='frozen_texts'),
        ),
        migrations.AddConstraint(
            model_name='exposure',
            constraint=models.UniqueConstraint(fields=('ticket', 'user'), name='one_exposure_per_person'),
        ),
        migrations.AddConstraint(
            model_name='round',
            constraint=models.UniqueConstraint(fields=('project', 'number'), name='one_round_per_number'),
        ),
        migrations.AddIndex(
            model_name='judgment',
            index=models.Index(fields=['round', 'rater', 'id'], name='judgments_by_person'),
        ),
        migrations.AddConstraint(
            model_name='judgment',
            constraint=models.UniqueConstraint(fields=('item', 'rater'), name='one_judgment_per_person'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('free__gt', 0)), fields=['project', 'id'], name='free_items'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(fields=('ticket', 'round'), name='one_item_per_round'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(condition=models.Q(('open', True)), fields=('project', 'ticket'), name='one_open_item_per_ticket'),
        ),
        migrations.AddIndex(
            model_name='result',
            index=models.Index(fields=['project', 'status'], name='results_by_status'),
        ),
    ]
