create table catalog ("id" varchar);
insert into catalog values
('A'),
('I'),
('B'),
('C'),
('D'),
('E'),
('F'),
('G'),
('H'),
('J'),
('K'),
('L'),
('M'),
('N'),
('P'),
('Q'),
('R'),
('S'),
('T'),
('U'),
('V'),
('W'),
('X'),
('Y'),
('Z');
create table charges ("item" varchar, "amount" varchar);
insert into charges values
('toll','?'),
('rent','?'),
('rent','?'),
('rent','?'),
('rent','?'),
('rent','?'),
('rent','?'),
('rent','?'),
('rent','?'),
('rent','?'),
('post','1'),
('post','1'),
('post','1'),
('bank','one'),
('toll','?'),
('fine','?');
create table costs ("sent" timestamp(6) with time zone, "item" varchar, "amount" decimal(10,2), "shop" varchar);
insert into costs values
(timestamp '2026-03-01 23:30:00.000000+00:00','café',2.00,null),
(timestamp '2026-03-03 23:30:00.000000+00:00','nib',4.00,'south'),
(timestamp '2026-03-01 23:30:00.000000+00:00','tea',1.50,null),
(timestamp '2026-03-01 23:30:00.000000+00:00','tea',1.50,null),
(timestamp '2026-03-01 23:30:00.000000+00:00','café',2.00,null),
(timestamp '2026-03-03 23:30:00.000000+00:00','jam',3.00,'south');
create table costs__qgate_arrivals ("row_key" varchar, "ord" varchar, "seq" bigint, "occurrence" bigint);
insert into costs__qgate_arrivals values
('1c4b6a96454c5cf1816445c2173652c7b34273b30b621d32f8a05372c78edba1',null,3,1);
create table costs__qgate_batches ("take" bigint, "run" bigint, "seq" bigint, "source_rows" bigint, "row_count" bigint, "decided" bigint, "seen_again" bigint, "unchanged" bigint, "outdated" bigint, "quarantined" bigint, "loaded" bigint, "failed" bigint, "judged" bigint, "usual" bigint, "since" bigint, "first_take" bigint, "batched_by" varchar, "batch" varchar, "batch_value" varchar, "state" varchar, "cause" varchar, "operator" varchar, "note" varchar, "max_ratio" double, "recorded_at" timestamp(6) with time zone);
insert into costs__qgate_batches values
(4,3,3,3,3,0,0,1,0,1,1,1,3,1,3,4,'sent','2026-03-03 23:30:00.000000 UTC','2026-03-03 23:30:00','succeeded',null,null,null,0.9,timestamp '2026-03-02 12:09:16.234003+00:00'),
(3,2,2,2,2,null,null,null,null,null,null,null,null,0,2,null,'sent','2026-03-02 23:30:00.000000 UTC','2026-03-02 23:30:00','rejected','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,timestamp '2026-03-02 12:09:06.916720+00:00'),
(2,2,2,2,2,0,0,0,0,0,0,2,2,0,2,null,'sent','2026-03-02 23:30:00.000000 UTC','2026-03-02 23:30:00','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,timestamp '2026-03-02 12:08:58.154662+00:00'),
(1,1,1,6,6,0,0,0,0,4,2,4,6,1,1,1,'sent','2026-03-01 23:30:00.000000 UTC','2026-03-01 23:30:00','succeeded',null,null,null,0.9,timestamp '2026-03-02 12:08:03.912010+00:00');
create table costs__qgate_corrections ("qgate_entry_id" varchar, "qgate_fingerprint" varchar, "qgate_ord" varchar, "qgate_waived" varchar, "qgate_revision" bigint, "qgate_occurrence" bigint, "qgate_basis" bigint, "qgate_seq" bigint, "sent" varchar, "item" varchar, "amount" varchar, "shop" varchar);
insert into costs__qgate_corrections values
('q2775e7dd0fe4d7f6','3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',null,null,1,1,1,1,'2026-03-01T23:30:00.000000Z','café','2',null),
('qcde91c495432ab8e','3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',null,null,1,2,1,1,'2026-03-01T23:30:00.000000Z','café','2',null),
('q1e9da078433d6496','817b8ab4fcea9660bb5d51f9361f8edc8f88c4734ea06663f3a6a3315418cf1b',null,null,1,1,2,3,'2026-03-03T23:30:00.000000Z','nib','4','south');
create table costs__qgate_entries ("entry_id" varchar, "fingerprint" varchar, "row_key" varchar, "ord" varchar, "labels" varchar, "batch" varchar, "reasons" varchar, "rules_version" varchar, "details" varchar, "state" varchar, "operator" varchar, "occurrence" bigint, "basis" bigint, "broken" bigint, "seq" bigint, "take" bigint, "row_index" bigint, "is_open" bigint, "overruled" bigint, "would_pass" bigint, "since" bigint, "created_at" timestamp(6) with time zone, "closed_at" timestamp(6) with time zone, "held_until" timestamp(6) with time zone, "erased_at" timestamp(6) with time zone);
insert into costs__qgate_entries values
('q1e9da078433d6496','da257a466940f8beca60bcb726bb60664d30eaca1b6520ff75398ee2a606e8c8',null,null,'{"item":"nib"}','2026-03-03 23:30:00.000000 UTC','amount_type','9f8486a529df6aa5',null,'restored','reviewer',1,2,0,3,4,null,0,0,0,3,timestamp '2026-03-02 12:09:16.234003+00:00',timestamp '2026-03-02 12:09:30.778460+00:00',null,null),
('qede4d18dd7ee99f6','7f310395422a0082c1aa75af9abf21173a9250991e0e7255782417507c9fd609',null,null,'{"item":"ink"}','2026-03-01 23:30:00.000000 UTC','amount_type','9f8486a529df6aa5',null,'dropped','reviewer',1,1,0,1,1,null,0,0,0,1,timestamp '2026-03-02 12:08:03.912010+00:00',timestamp '2026-03-02 12:08:51.887357+00:00',null,null),
('q2775e7dd0fe4d7f6','48ef5bbad6f22b014ec52ff2062a71ebac0e506f31aa05a55a9c29bf65f0a29f',null,null,'{"item":"café"}','2026-03-01 23:30:00.000000 UTC','amount_type','9f8486a529df6aa5',null,'restored','reviewer',2,1,0,1,1,null,0,0,0,1,timestamp '2026-03-02 12:08:03.912010+00:00',timestamp '2026-03-02 12:08:20.761688+00:00',null,null),
('qa0774762599bfd84','bdd03f7a023a921e3cf688bdcf8b49ebf53129f127d62b2fa3056a9da4924c19',null,null,'{"item":"pen"}','2026-03-01 23:30:00.000000 UTC','amount_type','9f8486a529df6aa5',null,'held',null,1,1,0,1,1,null,1,0,0,1,timestamp '2026-03-02 12:08:03.912010+00:00',null,null,null),
('qcde91c495432ab8e','48ef5bbad6f22b014ec52ff2062a71ebac0e506f31aa05a55a9c29bf65f0a29f',null,null,'{"item":"café"}','2026-03-01 23:30:00.000000 UTC','amount_type','9f8486a529df6aa5',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,timestamp '2026-03-02 12:08:03.912010+00:00',timestamp '2026-03-02 12:08:36.840157+00:00',null,null);
create table costs__qgate_events ("entry_id" varchar, "action" varchar, "state" varchar, "operator" varchar, "note" varchar, "fingerprint" varchar, "outcome" varchar, "reasons" varchar, "run" bigint, "happened_at" timestamp(6) with time zone, "held_until" timestamp(6) with time zone);
insert into costs__qgate_events values
('q1e9da078433d6496','quarantined','held',null,null,null,null,null,3,timestamp '2026-03-02 12:09:16.234003+00:00',null),
('q1e9da078433d6496','reinserted','restored','reviewer',null,'817b8ab4fcea9660bb5d51f9361f8edc8f88c4734ea06663f3a6a3315418cf1b','posted',null,null,timestamp '2026-03-02 12:09:30.778460+00:00',null),
('qcde91c495432ab8e','reinserted','restored','reviewer',null,'3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d','posted',null,null,timestamp '2026-03-02 12:08:36.840157+00:00',null),
('qede4d18dd7ee99f6','dropped','dropped','reviewer',null,null,null,null,null,timestamp '2026-03-02 12:08:51.887357+00:00',null),
('q2775e7dd0fe4d7f6','reinserted','restored','reviewer',null,'3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d','posted',null,null,timestamp '2026-03-02 12:08:20.761688+00:00',null),
('qede4d18dd7ee99f6','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:08:03.912010+00:00',null),
('qa0774762599bfd84','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:08:03.912010+00:00',null),
('qcde91c495432ab8e','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:08:03.912010+00:00',null),
('q2775e7dd0fe4d7f6','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:08:03.912010+00:00',null);
create table costs__qgate_left_out ("fingerprint" varchar, "seq" bigint, "take" bigint, "occurrence" bigint, "basis" bigint);
create table costs__qgate_meta ("format" bigint, "clock" bigint, "settings" varchar);
insert into costs__qgate_meta values
(1,3,'{"described": [{"name": "sent", "data_type": "timestamp(6) with time zone"}, {"name": "item", "data_type": "varchar"}, {"name": "amount", "data_type": "varchar"}, {"name": "shop", "data_type": "varchar"}], "judged_version": "9f8486a529df6aa5", "bases": [{"number": 1, "columns": [{"name": "item", "quoted": "\"item\"", "kind": "text", "declared": false, "source_type": "varchar", "fact_type": "varchar", "reading": {"kind": "text", "declared": false}, "index": 2, "in_sql": false, "names": ["item"], "in_key": false, "optional": true}, {"name": "amount", "quoted": "\"amount\"", "kind": "decimal", "declared": true, "source_type": "varchar", "fact_type": "decimal(10,2)", "reading": {"kind": "decimal", "declared": true, "precision": 10, "scale": 2}, "index": 3, "in_sql": false, "names": ["amount"], "in_key": false, "optional": false}]}, {"number": 2, "columns": [{"name": "item", "quoted": "\"item\"", "kind": "text", "declared": false, "source_type": "varchar", "fact_type": "varchar", "reading": {"kind": "text", "declared": false}, "index": 2, "in_sql": false, "names": ["item"], "in_key": false, "optional": true}, {"name": "amount", "quoted": "\"amount\"", "kind": "decimal", "declared": true, "source_type": "varchar", "fact_type": "decimal(10,2)", "reading": {"kind": "decimal", "declared": true, "precision": 10, "scale": 2}, "index": 3, "in_sql": false, "names": ["amount"], "in_key": false, "optional": false}, {"name": "shop", "quoted": "\"shop\"", "kind": "text", "declared": false, "source_type": "varchar", "fact_type": "varchar", "reading": {"kind": "text", "declared": false}, "index": 4, "in_sql": false, "names": [], "in_key": false, "optional": true}]}], "rule_versions": {"9f8486a529df6aa5": {"sent_type": "21385ced", "amount_type": "017961b2", "amount_missing": "017961b2"}}, "raw_columns": ["sent", "item", "amount", "shop"], "keyed": false, "roles": "1531cff3f5795211ca32b5cd90fabed9", "has_facts": true, "last_take": 4, "aged_by": 3}');
create table costs__qgate_postings ("fingerprint" varchar, "occurrence" bigint, "basis" bigint, "seq" bigint);
insert into costs__qgate_postings values
('3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',1,1,1),
('3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',2,1,1),
('817b8ab4fcea9660bb5d51f9361f8edc8f88c4734ea06663f3a6a3315418cf1b',1,2,3),
('b5a6d2984de02018d90c060b518436591db63218e61564d15bae6ae192fafba4',1,2,3),
('1c4b6a96454c5cf1816445c2173652c7b34273b30b621d32f8a05372c78edba1',1,1,1),
('1c4b6a96454c5cf1816445c2173652c7b34273b30b621d32f8a05372c78edba1',2,1,1);
create table costs__qgate_raw ("qgate_entry_id" varchar, "sent" varchar, "item" varchar, "amount" varchar, "shop" varchar);
insert into costs__qgate_raw values
('q1e9da078433d6496','2026-03-03T23:30:00.000000Z','nib','?','south'),
('q2775e7dd0fe4d7f6','2026-03-01T23:30:00.000000Z','café','two',null),
('qcde91c495432ab8e','2026-03-01T23:30:00.000000Z','café','two',null),
('qede4d18dd7ee99f6','2026-03-01T23:30:00.000000Z','ink','?',null),
('qa0774762599bfd84','2026-03-01T23:30:00.000000Z','pen','x',null);
create table costs__qgate_reasons ("take" bigint, "is_warning" bigint, "row_count" bigint, "reason" varchar);
insert into costs__qgate_reasons values
(1,0,4,'amount_type'),
(4,0,1,'amount_type'),
(2,0,2,'amount_type');
create table costs__qgate_runs ("run" bigint, "clock" bigint, "state" varchar, "started_at" timestamp(6) with time zone, "finished_at" timestamp(6) with time zone);
insert into costs__qgate_runs values
(3,3,'succeeded',timestamp '2026-03-02 12:09:14.987215+00:00',timestamp '2026-03-02 12:09:26.639026+00:00'),
(1,1,'succeeded',timestamp '2026-03-02 12:08:02.688255+00:00',timestamp '2026-03-02 12:08:15.325241+00:00'),
(2,2,'stopped',timestamp '2026-03-02 12:08:56.719207+00:00',timestamp '2026-03-02 12:09:04.278834+00:00');
create table fees ("item" varchar, "amount" decimal(10,2));
insert into fees values
('bank',1.00),
('post',1.00),
('post',1.00);
create table fees__qgate_arrivals ("row_key" varchar, "ord" varchar, "seq" bigint, "occurrence" bigint);
create table fees__qgate_batches ("take" bigint, "run" bigint, "seq" bigint, "source_rows" bigint, "row_count" bigint, "decided" bigint, "seen_again" bigint, "unchanged" bigint, "outdated" bigint, "quarantined" bigint, "loaded" bigint, "failed" bigint, "judged" bigint, "usual" bigint, "since" bigint, "first_take" bigint, "batched_by" varchar, "batch" varchar, "batch_value" varchar, "state" varchar, "cause" varchar, "operator" varchar, "note" varchar, "max_ratio" double, "recorded_at" timestamp(6) with time zone);
insert into fees__qgate_batches values
(1,1,1,5,5,0,0,0,0,3,2,3,5,1,1,1,null,null,null,'succeeded',null,null,null,0.9,timestamp '2026-03-02 12:09:47.155105+00:00'),
(2,2,2,16,16,0,0,0,0,0,0,10,11,0,2,null,null,null,null,'stopped','10 of 11 rows fail (90.9%; the limit is 90.0%)',null,null,0.9,timestamp '2026-03-02 12:10:25.638703+00:00');
create table fees__qgate_corrections ("qgate_entry_id" varchar, "qgate_fingerprint" varchar, "qgate_ord" varchar, "qgate_waived" varchar, "qgate_revision" bigint, "qgate_occurrence" bigint, "qgate_basis" bigint, "qgate_seq" bigint, "item" varchar, "amount" varchar);
insert into fees__qgate_corrections values
('qb3948572b307e7b0','8e93afeb0640e31ff6eb070858ac39f0af97f3b5debce22fe101cf473a784f9d',null,null,1,1,1,1,'bank','1');
create table fees__qgate_entries ("entry_id" varchar, "fingerprint" varchar, "row_key" varchar, "ord" varchar, "labels" varchar, "batch" varchar, "reasons" varchar, "rules_version" varchar, "details" varchar, "state" varchar, "operator" varchar, "occurrence" bigint, "basis" bigint, "broken" bigint, "seq" bigint, "take" bigint, "row_index" bigint, "is_open" bigint, "overruled" bigint, "would_pass" bigint, "since" bigint, "created_at" timestamp(6) with time zone, "closed_at" timestamp(6) with time zone, "held_until" timestamp(6) with time zone, "erased_at" timestamp(6) with time zone);
insert into fees__qgate_entries values
('qb3948572b307e7b0','e3ae6a93b81521e25fd4f5c098a48b628d3de7da0eb966855c4a3303f7a5d47c',null,null,'{"item":"bank"}',null,'amount_type','7c5dfe0e1a1760c6',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,timestamp '2026-03-02 12:09:47.155105+00:00',timestamp '2026-03-02 12:10:00.152106+00:00',null,null),
('q6570482c95476fee','e7e535fc1debeb3ec72568a4518e4bff29e5a0c75eb240d5a493352dfe0385cc',null,null,'{"item":"fine"}',null,'amount_type','7c5dfe0e1a1760c6',null,'dropped','reviewer',1,1,0,1,1,null,0,0,0,1,timestamp '2026-03-02 12:09:47.155105+00:00',timestamp '2026-03-02 12:10:10.530975+00:00',null,timestamp '2026-03-02 12:10:10.530975+00:00'),
('qb64566529238d2be','f5ad4c7e7ca2664553439ef2d27456b8b1dbb0409d4bfea7c245453af139d2b9',null,null,'{"item":"toll"}',null,'amount_type','7c5dfe0e1a1760c6',null,'held',null,1,1,0,1,1,null,1,0,0,1,timestamp '2026-03-02 12:09:47.155105+00:00',null,null,null);
create table fees__qgate_events ("entry_id" varchar, "action" varchar, "state" varchar, "operator" varchar, "note" varchar, "fingerprint" varchar, "outcome" varchar, "reasons" varchar, "run" bigint, "happened_at" timestamp(6) with time zone, "held_until" timestamp(6) with time zone);
insert into fees__qgate_events values
('qb3948572b307e7b0','reinserted','restored','reviewer',null,'8e93afeb0640e31ff6eb070858ac39f0af97f3b5debce22fe101cf473a784f9d','posted',null,null,timestamp '2026-03-02 12:10:00.152106+00:00',null),
('q6570482c95476fee','erased',null,'reviewer',null,null,null,null,null,timestamp '2026-03-02 12:10:10.530975+00:00',null),
('qb3948572b307e7b0','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:09:47.155105+00:00',null),
('qb64566529238d2be','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:09:47.155105+00:00',null),
('q6570482c95476fee','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:09:47.155105+00:00',null),
('q6570482c95476fee','dropped','dropped','reviewer',null,null,null,null,null,timestamp '2026-03-02 12:10:10.530975+00:00',null);
create table fees__qgate_left_out ("fingerprint" varchar, "seq" bigint, "take" bigint, "occurrence" bigint, "basis" bigint);
insert into fees__qgate_left_out values
('27728095d29d671ce46a38fa22201df47fcdcbe1c330bfcfd3f478c4e78a90cd',2,2,3,1),
('f5ad4c7e7ca2664553439ef2d27456b8b1dbb0409d4bfea7c245453af139d2b9',2,2,2,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,1,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,2,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,3,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,4,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,5,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,6,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,7,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,8,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,9,1);
create table fees__qgate_meta ("format" bigint, "clock" bigint, "settings" varchar);
insert into fees__qgate_meta values
(1,2,'{"described": [{"name": "item", "data_type": "varchar"}, {"name": "amount", "data_type": "varchar"}], "judged_version": "7c5dfe0e1a1760c6", "bases": [{"number": 1, "columns": [{"name": "item", "quoted": "\"item\"", "kind": "text", "declared": false, "source_type": "varchar", "fact_type": "varchar", "reading": {"kind": "text", "declared": false}, "index": 1, "in_sql": false, "names": ["item"], "in_key": false, "optional": true}, {"name": "amount", "quoted": "\"amount\"", "kind": "decimal", "declared": true, "source_type": "varchar", "fact_type": "decimal(10,2)", "reading": {"kind": "decimal", "declared": true, "precision": 10, "scale": 2}, "index": 2, "in_sql": false, "names": ["amount"], "in_key": false, "optional": false}]}], "rule_versions": {"7c5dfe0e1a1760c6": {"amount_type": "017961b2", "amount_missing": "017961b2"}}, "raw_columns": ["item", "amount"], "keyed": false, "roles": "1531cff3f5795211ca32b5cd90fabed9", "has_facts": true, "last_take": 2, "aged_by": 2}');
create table fees__qgate_postings ("fingerprint" varchar, "occurrence" bigint, "basis" bigint, "seq" bigint);
insert into fees__qgate_postings values
('8e93afeb0640e31ff6eb070858ac39f0af97f3b5debce22fe101cf473a784f9d',1,1,1),
('27728095d29d671ce46a38fa22201df47fcdcbe1c330bfcfd3f478c4e78a90cd',1,1,1),
('27728095d29d671ce46a38fa22201df47fcdcbe1c330bfcfd3f478c4e78a90cd',2,1,1);
create table fees__qgate_raw ("qgate_entry_id" varchar, "item" varchar, "amount" varchar);
insert into fees__qgate_raw values
('qb3948572b307e7b0','bank','one'),
('qb64566529238d2be','toll','?');
create table fees__qgate_reasons ("take" bigint, "is_warning" bigint, "row_count" bigint, "reason" varchar);
insert into fees__qgate_reasons values
(2,0,10,'amount_type'),
(1,0,3,'amount_type');
create table fees__qgate_runs ("run" bigint, "clock" bigint, "state" varchar, "started_at" timestamp(6) with time zone, "finished_at" timestamp(6) with time zone);
insert into fees__qgate_runs values
(2,2,'stopped',timestamp '2026-03-02 12:10:24.078739+00:00',timestamp '2026-03-02 12:10:34.565424+00:00'),
(1,1,'succeeded',timestamp '2026-03-02 12:09:46.263800+00:00',timestamp '2026-03-02 12:09:55.799474+00:00');
create table levels ("id" varchar, "qty" varchar);
insert into levels values
('H','81'),
('I','82'),
('J','83'),
('K','84'),
('E','95'),
('F','96'),
('G','7'),
('A','1'),
('B','92'),
('C','93'),
('D','94');
create table orders ("day" varchar, "id" varchar, "qty" varchar, "version" varchar);
insert into orders values
('d1','A','1','1'),
('d1','B','92','1'),
('d1','C','93','1'),
('d1','D','94','1'),
('d1','E','95','1'),
('d1','F','96','1'),
('d1','G','97','1'),
('d1','H','98','1'),
('d1','I','9','1'),
('d1','J','1','1'),
('d1','J','2','1'),
('d1','K','91','1'),
('d1','L','3','5'),
('d1','M','4','1'),
('d1','N','5','1'),
('d1','O','6','1'),
('d3','K','91','2'),
('d3','N','5','1'),
('d3','P','81','1'),
('d5','W','73','1'),
('d3','Q','82','1'),
('d3','R','83','1'),
('d5','X','74','1'),
('d3','S','84','1'),
('d3','T','2','1'),
('d2','H','8','2'),
('d2','L','4',null),
('d2','M','99','2'),
('d2','A','1','1'),
('d2','B','92','1'),
('d6','Y','75','1'),
('d6','Z','76','1'),
('d4','U','71','1'),
('d4','V','72','1');
create table orders_fact ("day" varchar, "id" varchar, "qty" bigint, "version" bigint);
insert into orders_fact values
('d1','D',4,1),
('d1','K',7,1),
('d2','H',8,2),
('d2','M',9,2),
('d1','I',9,1),
('d1','J',2,1),
('d2','L',4,null),
('d1','N',5,1),
('d1','A',1,1),
('d1','E',95,1);
create table orders_fact__qgate_arrivals ("row_key" varchar, "ord" varchar, "seq" bigint, "occurrence" bigint);
insert into orders_fact__qgate_arrivals values
('B','1',2,1),
('N','1',3,1),
('A','1',2,1),
('L','5',0,1);
create table orders_fact__qgate_batches ("take" bigint, "run" bigint, "seq" bigint, "source_rows" bigint, "row_count" bigint, "decided" bigint, "seen_again" bigint, "unchanged" bigint, "outdated" bigint, "quarantined" bigint, "loaded" bigint, "failed" bigint, "judged" bigint, "usual" bigint, "since" bigint, "first_take" bigint, "batched_by" varchar, "batch" varchar, "batch_value" varchar, "state" varchar, "cause" varchar, "operator" varchar, "note" varchar, "max_ratio" double, "recorded_at" timestamp(6) with time zone);
insert into orders_fact__qgate_batches values
(6,5,4,2,2,0,0,0,0,0,0,2,2,0,5,null,'day','d4','d4','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,timestamp '2026-03-02 12:04:33.517394+00:00'),
(2,2,2,5,5,0,1,1,0,1,2,1,5,1,2,2,'day','d2','d2','succeeded',null,null,null,0.9,timestamp '2026-03-02 12:01:17.403104+00:00'),
(8,5,6,2,2,0,0,0,0,0,0,2,2,0,5,null,'day','d6','d6','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,timestamp '2026-03-02 12:04:33.517394+00:00'),
(10,5,5,2,2,null,null,null,null,null,null,null,null,0,5,null,'day','d5','d5','accepted','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,timestamp '2026-03-02 12:05:44.484768+00:00'),
(4,4,3,7,7,0,0,0,0,0,0,4,7,0,4,3,'day','d3','d3','stopped','4 of 7 rows fail (57.1%; the limit is 50.0%)',null,null,0.5,timestamp '2026-03-02 12:03:55.242474+00:00'),
(3,3,3,2,2,0,0,1,0,1,0,1,2,1,3,3,'day','d3','d3','succeeded',null,null,null,0.9,timestamp '2026-03-02 12:03:33.835333+00:00'),
(5,4,3,7,7,null,null,null,null,null,null,null,null,0,4,3,'day','d3','d3','rejected','4 of 7 rows fail (57.1%; the limit is 50.0%)','reviewer',null,null,timestamp '2026-03-02 12:04:18.713230+00:00'),
(1,1,1,16,16,0,0,0,0,12,4,12,16,1,1,1,'day','d1','d1','succeeded',null,null,null,0.9,timestamp '2026-03-02 12:00:38.332950+00:00'),
(9,5,4,2,2,null,null,null,null,null,null,null,null,0,5,null,'day','d4','d4','rejected','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,timestamp '2026-03-02 12:05:31.940219+00:00'),
(7,5,5,2,2,0,0,0,0,0,0,2,2,0,5,null,'day','d5','d5','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,timestamp '2026-03-02 12:04:33.517394+00:00');
create table orders_fact__qgate_corrections ("qgate_entry_id" varchar, "qgate_fingerprint" varchar, "qgate_ord" varchar, "qgate_waived" varchar, "qgate_revision" bigint, "qgate_occurrence" bigint, "qgate_basis" bigint, "qgate_seq" bigint, "day" varchar, "id" varchar, "qty" varchar, "version" varchar);
insert into orders_fact__qgate_corrections values
('qab3bfd6ad356a26f','f1a7e096e335a11bda805f078a39b7754c15c54549893601b4b811f85d0be5c7','1',null,1,1,1,1,'d1','K','7','1'),
('qf19806b81677c901','dd89294b91ff00d60a69db1aa8442eb9234dfe4e0f41d39bac794bd5e49aead7','1',null,1,1,1,1,'d1','D','3','1'),
('qf19806b81677c901','a8e3c4ab888408b6c0f1cad9aa966240f2ec88ba2e61f08e4a58df459ebbeca5','1',null,2,1,1,1,'d1','D','4','1'),
('q3080afda10efac9a','06b6fd8cbb9a398a2f22828aa54994abb13e41d5b7f26d4b8bce188576bef4f6','1','qty_range',1,1,1,1,'d1','E','95','1'),
('qcf037b24dac09237','b1e60c2bedd4cbd16572f0b858f8444d3fc500ccf6c0c30088be8d8c166806b0','1',null,1,1,1,1,'d1','J','2','1'),
('q3212c46d89dd2142','eff19608de299b206c110f8ec40d52a392f2eedfec1938efe1c66cb22b95e92b','2',null,1,1,1,2,'d2','M','9','2');
create table orders_fact__qgate_entries ("entry_id" varchar, "fingerprint" varchar, "row_key" varchar, "ord" varchar, "labels" varchar, "batch" varchar, "reasons" varchar, "rules_version" varchar, "details" varchar, "state" varchar, "operator" varchar, "occurrence" bigint, "basis" bigint, "broken" bigint, "seq" bigint, "take" bigint, "row_index" bigint, "is_open" bigint, "overruled" bigint, "would_pass" bigint, "since" bigint, "created_at" timestamp(6) with time zone, "closed_at" timestamp(6) with time zone, "held_until" timestamp(6) with time zone, "erased_at" timestamp(6) with time zone);
insert into orders_fact__qgate_entries values
('qfcfbf6f3cfe930cd','0f11a8c16efb0ee12956ba615e6338019b20ecc44334ae8110be93f7b5d40c13','I','1','{"id":"I"}','d1','known','f8afc3cefb97ebbd',null,'released',null,1,1,0,1,1,null,0,0,0,1,timestamp '2026-03-02 12:00:38.332950+00:00',timestamp '2026-03-02 12:01:17.403104+00:00',null,null),
('q3212c46d89dd2142','a70f6e65db412212d8b58d25abc9955f963e3ba11059f26fd726c42ba4846cc7','M','2','{"id":"M"}','d2','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,2,2,null,0,0,0,2,timestamp '2026-03-02 12:01:17.403104+00:00',timestamp '2026-03-02 12:03:00.315579+00:00',null,null),
('q3080afda10efac9a','06b6fd8cbb9a398a2f22828aa54994abb13e41d5b7f26d4b8bce188576bef4f6','E','1','{"id":"E"}','d1','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,timestamp '2026-03-02 12:00:38.332950+00:00',timestamp '2026-03-02 12:03:07.490138+00:00',null,null),
('qab3bfd6ad356a26f','a6d7c4663ac090bb4bc1837ca3f37d001b66d677bab846db71643d7609be5bd4','K','1','{"id":"K"}','d1','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,timestamp '2026-03-02 12:00:38.332950+00:00',timestamp '2026-03-02 12:02:43.591495+00:00',null,null),
('q2bddf1fbddae5a35','c55e13d7d97bbdf9db4a9820be867878c2b92a3752f97707ecae882ef1e4afe6','J','1','{"id":"J"}','d1','duplicate_key','f8afc3cefb97ebbd',null,'superseded','reviewer',1,1,0,1,1,null,0,1,0,1,timestamp '2026-03-02 12:00:38.332950+00:00',timestamp '2026-03-02 12:03:14.478465+00:00',null,null),
('q87bbc2fafb8fef85','f63ed75b404f6af41a6aa4a333c170ab0efb894999edf9b590f77bb2a4c3f702','H','1','{"id":"H"}','d1','qty_range','f8afc3cefb97ebbd',null,'superseded',null,1,1,0,1,1,null,0,0,0,1,timestamp '2026-03-02 12:00:38.332950+00:00',timestamp '2026-03-02 12:01:17.403104+00:00',null,null),
('q1bce776e73a0b5f3','393d1ae88a15505eb411ecf33326e0f018a40203d09a14f1cef9babb00a41bb3','F','1','{"id":"F"}','d1','qty_range','f8afc3cefb97ebbd',null,'dropped','reviewer',1,1,0,1,1,null,0,0,0,1,timestamp '2026-03-02 12:00:38.332950+00:00',timestamp '2026-03-02 12:03:25.126321+00:00',null,null),
('qcf037b24dac09237','b1e60c2bedd4cbd16572f0b858f8444d3fc500ccf6c0c30088be8d8c166806b0','J','1','{"id":"J"}','d1','duplicate_key','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,timestamp '2026-03-02 12:00:38.332950+00:00',timestamp '2026-03-02 12:03:14.478465+00:00',null,null),
('q63ad69b82376609e','b0f8088beab272e60a7cd04a26a4586d2459a7c58b6c4bd5ee953ca86900193d','G','1','{"id":"G"}','d1','qty_range','f8afc3cefb97ebbd',null,'returned','reviewer',1,1,0,1,1,null,0,0,0,1,timestamp '2026-03-02 12:00:38.332950+00:00',timestamp '2026-03-02 12:03:28.768041+00:00',null,null),
('qbaf106fd81c2a2ea','61de3961962da79f512a88d0bf01fb808acd99d9df44baa011c5a8712c647342','B','1','{"id":"B"}','d1','qty_range','f8afc3cefb97ebbd',null,'held',null,1,1,0,1,1,null,1,0,0,1,timestamp '2026-03-02 12:00:38.332950+00:00',null,null,null),
('q53506fcbc25d49be','e2350635bc28410d69fd2fec1d38f6373cbe03033843419e3872f4c20bbf2e7c','O','1','{"id":"O"}','d1','known','f8afc3cefb97ebbd',null,'held',null,1,1,0,1,1,null,1,0,0,1,timestamp '2026-03-02 12:00:38.332950+00:00',null,null,null),
('q735c4bb9b99f62a6','c740b9b6adf17aef4d4bf090f87eec264a3219198dfa387a20ba65b8acaa215b','C','1','{"id":"C"}','d1','qty_range','f8afc3cefb97ebbd',null,'in_review','reviewer',1,1,0,1,1,null,1,0,0,1,timestamp '2026-03-02 12:00:38.332950+00:00',null,null,null),
('qf19806b81677c901','9fc683e1abbd064a4368f50d7e054fd9c522da4c7fae66e6b6147f9f7688bd4b','D','1','{"id":"D"}','d1','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,timestamp '2026-03-02 12:00:38.332950+00:00',timestamp '2026-03-02 12:02:03.511397+00:00',null,null),
('q8441d445f9eecfd0','8789174a5563220dd360009c46d23c90662158955af0ae07a405bdd61c556b5e','K','2','{"id":"K"}','d3','qty_range','f8afc3cefb97ebbd',null,'held',null,1,1,0,3,3,null,1,0,0,3,timestamp '2026-03-02 12:03:33.835333+00:00',null,null,null);
create table orders_fact__qgate_events ("entry_id" varchar, "action" varchar, "state" varchar, "operator" varchar, "note" varchar, "fingerprint" varchar, "outcome" varchar, "reasons" varchar, "run" bigint, "happened_at" timestamp(6) with time zone, "held_until" timestamp(6) with time zone);
insert into orders_fact__qgate_events values
('q2bddf1fbddae5a35','superseded','superseded','reviewer',null,null,null,null,null,timestamp '2026-03-02 12:03:14.478465+00:00',null),
('qf19806b81677c901','reinserted','restored','reviewer',null,'dd89294b91ff00d60a69db1aa8442eb9234dfe4e0f41d39bac794bd5e49aead7','posted',null,null,timestamp '2026-03-02 12:02:03.511397+00:00',null),
('q8441d445f9eecfd0','quarantined','held',null,null,null,null,null,3,timestamp '2026-03-02 12:03:33.835333+00:00',null),
('q63ad69b82376609e','returned','returned','reviewer',null,null,null,null,null,timestamp '2026-03-02 12:03:28.768041+00:00',null),
('qf19806b81677c901','amended',null,'reviewer',null,'a8e3c4ab888408b6c0f1cad9aa966240f2ec88ba2e61f08e4a58df459ebbeca5','posted',null,null,timestamp '2026-03-02 12:02:22.292517+00:00',null),
('qbaf106fd81c2a2ea','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:00:38.332950+00:00',null),
('q735c4bb9b99f62a6','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:00:38.332950+00:00',null),
('qf19806b81677c901','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:00:38.332950+00:00',null),
('q3080afda10efac9a','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:00:38.332950+00:00',null),
('q1bce776e73a0b5f3','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:00:38.332950+00:00',null),
('q63ad69b82376609e','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:00:38.332950+00:00',null),
('q87bbc2fafb8fef85','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:00:38.332950+00:00',null),
('qfcfbf6f3cfe930cd','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:00:38.332950+00:00',null),
('qab3bfd6ad356a26f','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:00:38.332950+00:00',null),
('q53506fcbc25d49be','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:00:38.332950+00:00',null),
('qcf037b24dac09237','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:00:38.332950+00:00',null),
('q2bddf1fbddae5a35','quarantined','held',null,null,null,null,null,1,timestamp '2026-03-02 12:00:38.332950+00:00',null),
('qfcfbf6f3cfe930cd','released','released',null,null,null,null,null,2,timestamp '2026-03-02 12:01:17.403104+00:00',null),
('q63ad69b82376609e','exported',null,'reviewer',null,null,null,null,null,timestamp '2026-03-02 12:03:28.768041+00:00',null),
('q1bce776e73a0b5f3','dropped','dropped','reviewer',null,null,null,null,null,timestamp '2026-03-02 12:03:25.126321+00:00',null),
('q3080afda10efac9a','restored','restored','reviewer','in bulk','06b6fd8cbb9a398a2f22828aa54994abb13e41d5b7f26d4b8bce188576bef4f6','posted',null,null,timestamp '2026-03-02 12:03:07.490138+00:00',null),
('q3212c46d89dd2142','quarantined','held',null,null,null,null,null,2,timestamp '2026-03-02 12:01:17.403104+00:00',null),
('q87bbc2fafb8fef85','superseded','superseded',null,null,null,null,null,2,timestamp '2026-03-02 12:01:17.403104+00:00',null),
('qab3bfd6ad356a26f','reinserted','restored','reviewer',null,'f1a7e096e335a11bda805f078a39b7754c15c54549893601b4b811f85d0be5c7','posted',null,null,timestamp '2026-03-02 12:02:43.591495+00:00',null),
('q3212c46d89dd2142','reinserted','restored','reviewer',null,'eff19608de299b206c110f8ec40d52a392f2eedfec1938efe1c66cb22b95e92b','posted',null,null,timestamp '2026-03-02 12:03:00.315579+00:00',null),
('q735c4bb9b99f62a6','claimed','in_review','reviewer',null,null,null,null,null,timestamp '2026-03-02 12:01:53.869637+00:00',null),
('qcf037b24dac09237','restored','restored','reviewer',null,'b1e60c2bedd4cbd16572f0b858f8444d3fc500ccf6c0c30088be8d8c166806b0','posted',null,null,timestamp '2026-03-02 12:03:14.478465+00:00',null);
create table orders_fact__qgate_left_out ("fingerprint" varchar, "seq" bigint, "take" bigint, "occurrence" bigint, "basis" bigint);
insert into orders_fact__qgate_left_out values
('2aeefc48dc13738e4e519b6012b3d81eec53b2a4c5ff86d4ff91921b739f0741',3,4,1,1),
('834c3130c83a4bef97b380db2137f118e56266cc50c709900ac26cba1637d6be',3,4,1,1),
('85c86e52f2c032b090a5270fa478f794306287bbd1468cae567d4873f35a9813',3,4,1,1),
('ec1a046d67907353bcbdf6cce717ed2089fa60d03f8df87bc939d32f298a1aca',3,4,1,1),
('fcabc3083ed1695ba779d82270a8d7f55d30b9c41ad031463a89e8f38c150561',3,4,1,1);
create table orders_fact__qgate_meta ("format" bigint, "clock" bigint, "settings" varchar);
insert into orders_fact__qgate_meta values
(1,5,'{"described": [{"name": "day", "data_type": "varchar"}, {"name": "id", "data_type": "varchar"}, {"name": "qty", "data_type": "varchar"}, {"name": "version", "data_type": "varchar"}], "judged_version": "f8afc3cefb97ebbd", "bases": [{"number": 1, "columns": [{"name": "id", "quoted": "\"id\"", "kind": "text", "declared": false, "source_type": "varchar", "fact_type": "varchar", "reading": {"kind": "text", "declared": false}, "index": 2, "in_sql": false, "names": ["id"], "in_key": true, "optional": false}, {"name": "qty", "quoted": "\"qty\"", "kind": "integer", "declared": true, "source_type": "varchar", "fact_type": "bigint", "reading": {"kind": "integer", "declared": true}, "index": 3, "in_sql": false, "names": ["qty"], "in_key": false, "optional": false}, {"name": "version", "quoted": "\"version\"", "kind": "integer", "declared": true, "source_type": "varchar", "fact_type": "bigint", "reading": {"kind": "integer", "declared": true}, "index": 4, "in_sql": false, "names": ["version"], "in_key": false, "optional": true}]}], "rule_versions": {"f8afc3cefb97ebbd": {"qty_type": "279ded60", "version_type": "279ded60", "qty_range": "3cdbb737", "known": "8a5c4d18"}, "48d9891cbf530bea": {"qty_type": "279ded60", "version_type": "279ded60", "qty_range": "3cdbb737", "known": "8a5c4d18"}}, "raw_columns": ["day", "id", "qty", "version"], "keyed": true, "roles": "58156f8f719a7110498ec65679233c64", "has_facts": true, "last_take": 8, "aged_by": 5, "lost_orders": true}');
create table orders_fact__qgate_postings ("fingerprint" varchar, "occurrence" bigint, "basis" bigint, "seq" bigint);
create table orders_fact__qgate_raw ("qgate_entry_id" varchar, "day" varchar, "id" varchar, "qty" varchar, "version" varchar);
insert into orders_fact__qgate_raw values
('qbaf106fd81c2a2ea','d1','B','92','1'),
('q735c4bb9b99f62a6','d1','C','93','1'),
('qf19806b81677c901','d1','D','94','1'),
('q3080afda10efac9a','d1','E','95','1'),
('q1bce776e73a0b5f3','d1','F','96','1'),
('q63ad69b82376609e','d1','G','97','1'),
('q87bbc2fafb8fef85','d1','H','98','1'),
('qfcfbf6f3cfe930cd','d1','I','9','1'),
('q2bddf1fbddae5a35','d1','J','1','1'),
('qcf037b24dac09237','d1','J','2','1'),
('qab3bfd6ad356a26f','d1','K','91','1'),
('q53506fcbc25d49be','d1','O','6','1'),
('q8441d445f9eecfd0','d3','K','91','2'),
('q3212c46d89dd2142','d2','M','99','2');
create table orders_fact__qgate_reasons ("take" bigint, "is_warning" bigint, "row_count" bigint, "reason" varchar);
insert into orders_fact__qgate_reasons values
(2,0,1,'qty_range'),
(4,0,4,'qty_range'),
(1,0,8,'qty_range'),
(1,0,2,'duplicate_key'),
(1,0,2,'known'),
(3,0,1,'qty_range'),
(7,0,2,'qty_range'),
(6,0,2,'qty_range'),
(8,0,2,'qty_range');
create table orders_fact__qgate_runs ("run" bigint, "clock" bigint, "state" varchar, "started_at" timestamp(6) with time zone, "finished_at" timestamp(6) with time zone);
insert into orders_fact__qgate_runs values
(3,3,'succeeded',timestamp '2026-03-02 12:03:32.856261+00:00',timestamp '2026-03-02 12:03:49.528283+00:00'),
(5,5,'stopped',timestamp '2026-03-02 12:04:31.480784+00:00',timestamp '2026-03-02 12:05:26.232013+00:00'),
(4,4,'stopped',timestamp '2026-03-02 12:03:53.181253+00:00',timestamp '2026-03-02 12:04:14.351669+00:00'),
(1,1,'succeeded',timestamp '2026-03-02 12:00:35.149817+00:00',timestamp '2026-03-02 12:01:08.919894+00:00'),
(2,2,'succeeded',timestamp '2026-03-02 12:01:14.921196+00:00',timestamp '2026-03-02 12:01:49.872978+00:00');
create table spending ("sent" timestamp(6) with time zone, "item" varchar, "amount" varchar, "shop" varchar);
insert into spending values
(timestamp '2026-03-03 23:30:00.000000+00:00','tea','1.5','north'),
(timestamp '2026-03-03 23:30:00.000000+00:00','jam','3','south'),
(timestamp '2026-03-03 23:30:00.000000+00:00','nib','?','south'),
(timestamp '2026-03-02 23:30:00.000000+00:00','oil','?','north'),
(timestamp '2026-03-02 23:30:00.000000+00:00','gas','?','north'),
(timestamp '2026-03-01 23:30:00.000000+00:00','tea','1.50','north'),
(timestamp '2026-03-01 23:30:00.000000+00:00','tea','1.5','north'),
(timestamp '2026-03-01 23:30:00.000000+00:00','café','two','north'),
(timestamp '2026-03-01 23:30:00.000000+00:00','café','two','north'),
(timestamp '2026-03-01 23:30:00.000000+00:00','ink','?','north'),
(timestamp '2026-03-01 23:30:00.000000+00:00','pen','x','north');
create table stock ("id" varchar, "qty" bigint);
insert into stock values
('B',2),
('E',5),
('A',1),
('G',7);
create table stock__qgate_arrivals ("row_key" varchar, "ord" varchar, "seq" bigint, "occurrence" bigint);
create table stock__qgate_batches ("take" bigint, "run" bigint, "seq" bigint, "source_rows" bigint, "row_count" bigint, "decided" bigint, "seen_again" bigint, "unchanged" bigint, "outdated" bigint, "quarantined" bigint, "loaded" bigint, "failed" bigint, "judged" bigint, "usual" bigint, "since" bigint, "first_take" bigint, "batched_by" varchar, "batch" varchar, "batch_value" varchar, "state" varchar, "cause" varchar, "operator" varchar, "note" varchar, "max_ratio" double, "recorded_at" timestamp(6) with time zone);
insert into stock__qgate_batches values
(3,3,3,9,9,0,0,0,0,0,0,2,2,0,3,null,null,null,null,'stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,timestamp '2026-03-02 12:07:22.337659+00:00'),
(5,4,4,11,9,0,0,0,0,0,0,2,2,0,4,null,null,null,null,'stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,timestamp '2026-03-02 12:07:46.521630+00:00'),
(1,1,1,4,4,0,0,0,0,3,1,3,4,1,1,1,null,null,null,'succeeded',null,null,null,0.9,timestamp '2026-01-01 12:00:04.102226+00:00'),
(4,3,3,9,9,null,null,null,null,null,null,null,null,0,3,null,null,null,null,'rejected','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,timestamp '2026-03-02 12:07:33.917730+00:00'),
(2,2,2,7,7,2,1,1,0,2,1,2,3,1,2,2,null,null,null,'succeeded',null,null,null,0.9,timestamp '2026-02-10 12:00:03.249655+00:00');
create table stock__qgate_corrections ("qgate_entry_id" varchar, "qgate_fingerprint" varchar, "qgate_ord" varchar, "qgate_waived" varchar, "qgate_revision" bigint, "qgate_occurrence" bigint, "qgate_basis" bigint, "qgate_seq" bigint, "id" varchar, "qty" varchar);
insert into stock__qgate_corrections values
('q294e3f1d1341a6ed','5dfdc1c62af564e0b5bfe9d64005b877c9d9774db5afb3874a8b9f834c15e592',null,null,1,1,1,1,'B','2'),
('q5fa478815837109a','c8629f88fc89dd86e9b74fffa770a6b35d3aa98e670209e77c0375b7bab640bc',null,null,1,1,1,2,'E','5');
create table stock__qgate_entries ("entry_id" varchar, "fingerprint" varchar, "row_key" varchar, "ord" varchar, "labels" varchar, "batch" varchar, "reasons" varchar, "rules_version" varchar, "details" varchar, "state" varchar, "operator" varchar, "occurrence" bigint, "basis" bigint, "broken" bigint, "seq" bigint, "take" bigint, "row_index" bigint, "is_open" bigint, "overruled" bigint, "would_pass" bigint, "since" bigint, "created_at" timestamp(6) with time zone, "closed_at" timestamp(6) with time zone, "held_until" timestamp(6) with time zone, "erased_at" timestamp(6) with time zone);
insert into stock__qgate_entries values
(null,'669d13086bb431af374e11c5df736a66b09a2f331af780817bffd7b9beca26b9','*',null,null,null,null,null,null,'dropped',null,1,1,1,1,null,null,0,0,0,null,null,null,null,timestamp '2026-01-01 12:00:34.365101+00:00'),
(null,'77ad69b61276d1cb7a287a11f43c6dc538c9dffd30bf3678733a9d7b8114d0b2','*',null,null,null,null,null,null,'restored',null,1,1,1,1,null,null,0,0,0,null,null,null,null,timestamp '2026-03-02 12:07:01.522740+00:00'),
('q55f622f1f59ebbda','1d7b3334a0e925d3cfb9a7f1cec702fd6dcd74791a4c32418e34bc15d52bcc7e','D',null,'{"id":"D"}',null,'qty_range','30004ab39c22c950',null,'held',null,1,1,0,1,1,null,1,0,0,1,timestamp '2026-01-01 12:00:04.102226+00:00',null,timestamp '2026-12-31 23:59:59.999999+00:00',null),
('q5fa478815837109a','3943e9f249c2acda5a03de61f7ee9809dd03fd1e8ad744a98551cf963badfc21','E',null,'{"id":"E"}',null,'qty_range','30004ab39c22c950',null,'restored','reviewer',1,1,0,2,2,null,0,0,0,2,timestamp '2026-02-10 12:00:03.249655+00:00',timestamp '2026-02-10 12:00:19.367675+00:00',null,timestamp '2026-03-02 12:07:01.522740+00:00'),
('q0bdcb4d6dc043ba5','8db3dbc65905a8119bde53770aef04435a4afd8dac849fec7199f199b4320c24','F',null,'{"id":"F"}',null,'qty_range','30004ab39c22c950',null,'dropped',null,1,1,0,2,2,null,0,0,0,2,timestamp '2026-02-10 12:00:03.249655+00:00',timestamp '2026-03-02 12:07:01.522740+00:00',null,timestamp '2026-03-02 12:07:01.522740+00:00');
create table stock__qgate_events ("entry_id" varchar, "action" varchar, "state" varchar, "operator" varchar, "note" varchar, "fingerprint" varchar, "outcome" varchar, "reasons" varchar, "run" bigint, "happened_at" timestamp(6) with time zone, "held_until" timestamp(6) with time zone);
insert into stock__qgate_events values
('q5fa478815837109a','reinserted','restored','reviewer',null,'c8629f88fc89dd86e9b74fffa770a6b35d3aa98e670209e77c0375b7bab640bc','posted',null,null,timestamp '2026-02-10 12:00:19.367675+00:00',null),
('q5fa478815837109a','quarantined','held',null,null,null,null,null,2,timestamp '2026-02-10 12:00:03.249655+00:00',null),
('q0bdcb4d6dc043ba5','quarantined','held',null,null,null,null,null,2,timestamp '2026-02-10 12:00:03.249655+00:00',null),
('q0bdcb4d6dc043ba5','expired','dropped',null,null,null,null,null,null,timestamp '2026-03-02 12:07:01.522740+00:00',null),
('q0bdcb4d6dc043ba5','erased',null,null,null,null,null,null,null,timestamp '2026-03-02 12:07:01.522740+00:00',null),
('q5fa478815837109a','erased',null,null,null,null,null,null,null,timestamp '2026-03-02 12:07:01.522740+00:00',null),
('q55f622f1f59ebbda','quarantined','held',null,null,null,null,null,1,timestamp '2026-01-01 12:00:04.102226+00:00',null),
('q55f622f1f59ebbda','put_on_hold',null,'reviewer',null,null,null,null,null,timestamp '2026-01-01 12:00:30.185939+00:00',timestamp '2026-12-31 23:59:59.999999+00:00');
create table stock__qgate_left_out ("fingerprint" varchar, "seq" bigint, "take" bigint, "occurrence" bigint, "basis" bigint);
insert into stock__qgate_left_out values
('ada44c75290708e043de74fa33823c9ce911f343309bfb3b13ce1165174541b6',4,5,1,1),
('741ad9283a232110629f1fd07752fe24d3cb2ce8b64db28f56b4f18f108784c0',3,3,1,1),
('ded8c901cd347670a73ae846e3920ad94a8d04caded011f139137132edd3818b',3,3,1,1),
('6fd6bcfbed56b914491bac2cb24b8fd3502f894ae31eb355f6ab8b87acf0c5a0',4,5,1,1);
create table stock__qgate_meta ("format" bigint, "clock" bigint, "settings" varchar);
insert into stock__qgate_meta values
(1,4,'{"described": [{"name": "id", "data_type": "varchar"}, {"name": "qty", "data_type": "varchar"}], "judged_version": "30004ab39c22c950", "bases": [{"number": 1, "columns": [{"name": "id", "quoted": "\"id\"", "kind": "text", "declared": false, "source_type": "varchar", "fact_type": "varchar", "reading": {"kind": "text", "declared": false}, "index": 1, "in_sql": false, "names": ["id"], "in_key": true, "optional": false}, {"name": "qty", "quoted": "\"qty\"", "kind": "integer", "declared": true, "source_type": "varchar", "fact_type": "bigint", "reading": {"kind": "integer", "declared": true}, "index": 2, "in_sql": false, "names": ["qty"], "in_key": false, "optional": false}]}], "rule_versions": {"30004ab39c22c950": {"id_missing": "336720d1", "qty_type": "279ded60", "qty_range": "3cdbb737"}}, "raw_columns": ["id", "qty"], "keyed": true, "roles": "5c3759bb62838ca29fb5fbfbfe0ddb17", "has_facts": true, "last_take": 5, "aged_by": 4}');
create table stock__qgate_postings ("fingerprint" varchar, "occurrence" bigint, "basis" bigint, "seq" bigint);
create table stock__qgate_raw ("qgate_entry_id" varchar, "id" varchar, "qty" varchar);
insert into stock__qgate_raw values
('q55f622f1f59ebbda','D','94');
create table stock__qgate_reasons ("take" bigint, "is_warning" bigint, "row_count" bigint, "reason" varchar);
insert into stock__qgate_reasons values
(2,0,2,'qty_range'),
(1,0,3,'qty_range'),
(5,0,2,'qty_range'),
(3,0,2,'qty_range');
create table stock__qgate_runs ("run" bigint, "clock" bigint, "state" varchar, "started_at" timestamp(6) with time zone, "finished_at" timestamp(6) with time zone);
insert into stock__qgate_runs values
(2,2,'succeeded',timestamp '2026-02-10 12:00:02.131549+00:00',timestamp '2026-02-10 12:00:15.645989+00:00'),
(3,3,'stopped',timestamp '2026-03-02 12:07:21.045435+00:00',timestamp '2026-03-02 12:07:30.939818+00:00'),
(4,4,'stopped',timestamp '2026-03-02 12:07:44.761137+00:00',timestamp '2026-03-02 12:07:58.133194+00:00'),
(1,1,'succeeded',timestamp '2026-01-01 12:00:03.006391+00:00',timestamp '2026-01-01 12:00:14.091045+00:00');
