create table catalog ("id" VARCHAR);
insert into catalog values
('A'),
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
('Z'),
('I');
create table charges ("item" VARCHAR, "amount" VARCHAR);
insert into charges values
('post','1'),
('post','1'),
('bank','one'),
('toll','?'),
('fine','?'),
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
('post','1');
create table costs ("sent" TIMESTAMP WITH TIME ZONE, "item" VARCHAR, "amount" DECIMAL(10,2), "shop" VARCHAR);
insert into costs values
('2026-03-01 23:30:00+00:00','tea',1.50,null),
('2026-03-01 23:30:00+00:00','tea',1.50,null),
('2026-03-01 23:30:00+00:00','café',2.00,null),
('2026-03-01 23:30:00+00:00','café',2.00,null),
('2026-03-03 23:30:00+00:00','jam',3.00,'south'),
('2026-03-03 23:30:00+00:00','nib',4.00,'south');
create table costs__qgate_arrivals ("row_key" VARCHAR, "ord" VARCHAR, "seq" BIGINT, "occurrence" BIGINT);
insert into costs__qgate_arrivals values
('1c4b6a96454c5cf1816445c2173652c7b34273b30b621d32f8a05372c78edba1',null,3,1);
create table costs__qgate_batches ("take" BIGINT, "run" BIGINT, "seq" BIGINT, "source_rows" BIGINT, "row_count" BIGINT, "decided" BIGINT, "seen_again" BIGINT, "unchanged" BIGINT, "outdated" BIGINT, "quarantined" BIGINT, "loaded" BIGINT, "failed" BIGINT, "judged" BIGINT, "usual" BIGINT, "since" BIGINT, "first_take" BIGINT, "batched_by" VARCHAR, "batch" VARCHAR, "batch_value" VARCHAR, "state" VARCHAR, "cause" VARCHAR, "operator" VARCHAR, "note" VARCHAR, "max_ratio" DOUBLE, "recorded_at" TIMESTAMP WITH TIME ZONE);
insert into costs__qgate_batches values
(1,1,1,6,6,0,0,0,0,4,2,4,6,1,1,1,'sent','2026-03-02 00:30:00+01','2026-03-01 23:30:00','succeeded',null,null,null,0.9,'2026-03-02 12:00:17.020528+00:00'),
(2,2,2,2,2,0,0,0,0,0,0,2,2,0,2,null,'sent','2026-03-03 00:30:00+01','2026-03-02 23:30:00','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 12:00:18.493101+00:00'),
(3,2,2,2,2,null,null,null,null,null,null,null,null,0,2,null,'sent','2026-03-03 00:30:00+01','2026-03-02 23:30:00','rejected','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,'2026-03-02 12:00:18.796747+00:00'),
(4,3,3,3,3,0,0,1,0,1,1,1,3,1,3,4,'sent','2026-03-04 00:30:00+01','2026-03-03 23:30:00','succeeded',null,null,null,0.9,'2026-03-02 12:00:19.224638+00:00');
create table costs__qgate_corrections ("qgate_entry_id" VARCHAR, "qgate_fingerprint" VARCHAR, "qgate_ord" VARCHAR, "qgate_waived" VARCHAR, "qgate_revision" BIGINT, "qgate_occurrence" BIGINT, "qgate_basis" BIGINT, "qgate_seq" BIGINT, "sent" VARCHAR, "item" VARCHAR, "amount" VARCHAR, "shop" VARCHAR);
insert into costs__qgate_corrections values
('q2be552f706958b80','3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',null,null,1,1,1,1,'2026-03-02 00:30:00+01','café','2',null),
('q378f9a587d270160','3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',null,null,1,2,1,1,'2026-03-02 00:30:00+01','café','2',null),
('qd8357c91b8adcc54','817b8ab4fcea9660bb5d51f9361f8edc8f88c4734ea06663f3a6a3315418cf1b',null,null,1,1,2,3,'2026-03-04 00:30:00+01','nib','4','south');
create table costs__qgate_entries ("entry_id" VARCHAR, "fingerprint" VARCHAR, "row_key" VARCHAR, "ord" VARCHAR, "labels" VARCHAR, "batch" VARCHAR, "reasons" VARCHAR, "rules_version" VARCHAR, "details" VARCHAR, "state" VARCHAR, "operator" VARCHAR, "occurrence" BIGINT, "basis" BIGINT, "broken" BIGINT, "seq" BIGINT, "take" BIGINT, "row_index" BIGINT, "is_open" BIGINT, "overruled" BIGINT, "would_pass" BIGINT, "since" BIGINT, "created_at" TIMESTAMP WITH TIME ZONE, "closed_at" TIMESTAMP WITH TIME ZONE, "held_until" TIMESTAMP WITH TIME ZONE, "erased_at" TIMESTAMP WITH TIME ZONE);
insert into costs__qgate_entries values
('q2be552f706958b80','48ef5bbad6f22b014ec52ff2062a71ebac0e506f31aa05a55a9c29bf65f0a29f',null,null,'{"item":"café"}','2026-03-02 00:30:00+01','amount_type','9f8486a529df6aa5',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:17.020528+00:00','2026-03-02 12:00:17.449550+00:00',null,null),
('q378f9a587d270160','48ef5bbad6f22b014ec52ff2062a71ebac0e506f31aa05a55a9c29bf65f0a29f',null,null,'{"item":"café"}','2026-03-02 00:30:00+01','amount_type','9f8486a529df6aa5',null,'restored','reviewer',2,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:17.020528+00:00','2026-03-02 12:00:17.863572+00:00',null,null),
('q6a24a72df2faf41f','7f310395422a0082c1aa75af9abf21173a9250991e0e7255782417507c9fd609',null,null,'{"item":"ink"}','2026-03-02 00:30:00+01','amount_type','9f8486a529df6aa5',null,'dropped','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:17.020528+00:00','2026-03-02 12:00:18.155847+00:00',null,null),
('qcfb8a0b0e6c25ffb','bdd03f7a023a921e3cf688bdcf8b49ebf53129f127d62b2fa3056a9da4924c19',null,null,'{"item":"pen"}','2026-03-02 00:30:00+01','amount_type','9f8486a529df6aa5',null,'held',null,1,1,0,1,1,null,1,0,0,1,'2026-03-02 12:00:17.020528+00:00',null,null,null),
('qd8357c91b8adcc54','da257a466940f8beca60bcb726bb60664d30eaca1b6520ff75398ee2a606e8c8',null,null,'{"item":"nib"}','2026-03-04 00:30:00+01','amount_type','9f8486a529df6aa5',null,'restored','reviewer',1,2,0,3,4,null,0,0,0,3,'2026-03-02 12:00:19.224638+00:00','2026-03-02 12:00:19.672084+00:00',null,null);
create table costs__qgate_events ("entry_id" VARCHAR, "action" VARCHAR, "state" VARCHAR, "operator" VARCHAR, "note" VARCHAR, "fingerprint" VARCHAR, "outcome" VARCHAR, "reasons" VARCHAR, "run" BIGINT, "happened_at" TIMESTAMP WITH TIME ZONE, "held_until" TIMESTAMP WITH TIME ZONE);
insert into costs__qgate_events values
('q6a24a72df2faf41f','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:17.020528+00:00',null),
('qcfb8a0b0e6c25ffb','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:17.020528+00:00',null),
('q2be552f706958b80','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:17.020528+00:00',null),
('q378f9a587d270160','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:17.020528+00:00',null),
('q2be552f706958b80','reinserted','restored','reviewer',null,'3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d','posted',null,null,'2026-03-02 12:00:17.449550+00:00',null),
('q378f9a587d270160','reinserted','restored','reviewer',null,'3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d','posted',null,null,'2026-03-02 12:00:17.863572+00:00',null),
('q6a24a72df2faf41f','dropped','dropped','reviewer',null,null,null,null,null,'2026-03-02 12:00:18.155847+00:00',null),
('qd8357c91b8adcc54','quarantined','held',null,null,null,null,null,3,'2026-03-02 12:00:19.224638+00:00',null),
('qd8357c91b8adcc54','reinserted','restored','reviewer',null,'817b8ab4fcea9660bb5d51f9361f8edc8f88c4734ea06663f3a6a3315418cf1b','posted',null,null,'2026-03-02 12:00:19.672084+00:00',null);
create table costs__qgate_left_out ("fingerprint" VARCHAR, "seq" BIGINT, "take" BIGINT, "occurrence" BIGINT, "basis" BIGINT);
create table costs__qgate_meta ("format" BIGINT, "clock" BIGINT, "settings" VARCHAR);
insert into costs__qgate_meta values
(1,3,'{"described": [{"name": "sent", "data_type": "TIMESTAMP WITH TIME ZONE"}, {"name": "item", "data_type": "VARCHAR"}, {"name": "amount", "data_type": "VARCHAR"}, {"name": "shop", "data_type": "VARCHAR"}], "judged_version": "9f8486a529df6aa5", "bases": [{"number": 1, "columns": [{"name": "item", "quoted": "\"item\"", "kind": "text", "declared": false, "source_type": "VARCHAR", "fact_type": "VARCHAR", "reading": {"kind": "text", "declared": false}, "index": 2, "in_sql": false, "names": ["item"], "in_key": false, "optional": true}, {"name": "amount", "quoted": "\"amount\"", "kind": "decimal", "declared": true, "source_type": "VARCHAR", "fact_type": "decimal(10,2)", "reading": {"kind": "decimal", "declared": true, "precision": 10, "scale": 2}, "index": 3, "in_sql": false, "names": ["amount"], "in_key": false, "optional": false}]}, {"number": 2, "columns": [{"name": "item", "quoted": "\"item\"", "kind": "text", "declared": false, "source_type": "VARCHAR", "fact_type": "VARCHAR", "reading": {"kind": "text", "declared": false}, "index": 2, "in_sql": false, "names": ["item"], "in_key": false, "optional": true}, {"name": "amount", "quoted": "\"amount\"", "kind": "decimal", "declared": true, "source_type": "VARCHAR", "fact_type": "decimal(10,2)", "reading": {"kind": "decimal", "declared": true, "precision": 10, "scale": 2}, "index": 3, "in_sql": false, "names": ["amount"], "in_key": false, "optional": false}, {"name": "shop", "quoted": "\"shop\"", "kind": "text", "declared": false, "source_type": "VARCHAR", "fact_type": "VARCHAR", "reading": {"kind": "text", "declared": false}, "index": 4, "in_sql": false, "names": [], "in_key": false, "optional": true}]}], "rule_versions": {"9f8486a529df6aa5": {"sent_type": "21385ced", "amount_type": "017961b2", "amount_missing": "017961b2"}}, "raw_columns": ["sent", "item", "amount", "shop"], "keyed": false, "roles": "1531cff3f5795211ca32b5cd90fabed9", "has_facts": true, "last_take": 4, "aged_by": 3}');
create table costs__qgate_postings ("fingerprint" VARCHAR, "occurrence" BIGINT, "basis" BIGINT, "seq" BIGINT);
insert into costs__qgate_postings values
('1c4b6a96454c5cf1816445c2173652c7b34273b30b621d32f8a05372c78edba1',1,1,1),
('1c4b6a96454c5cf1816445c2173652c7b34273b30b621d32f8a05372c78edba1',2,1,1),
('3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',1,1,1),
('3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',2,1,1),
('b5a6d2984de02018d90c060b518436591db63218e61564d15bae6ae192fafba4',1,2,3),
('817b8ab4fcea9660bb5d51f9361f8edc8f88c4734ea06663f3a6a3315418cf1b',1,2,3);
create table costs__qgate_raw ("qgate_entry_id" VARCHAR, "sent" VARCHAR, "item" VARCHAR, "amount" VARCHAR, "shop" VARCHAR);
insert into costs__qgate_raw values
('q2be552f706958b80','2026-03-02 00:30:00+01','café','two',null),
('q378f9a587d270160','2026-03-02 00:30:00+01','café','two',null),
('q6a24a72df2faf41f','2026-03-02 00:30:00+01','ink','?',null),
('qcfb8a0b0e6c25ffb','2026-03-02 00:30:00+01','pen','x',null),
('qd8357c91b8adcc54','2026-03-04 00:30:00+01','nib','?','south');
create table costs__qgate_reasons ("take" BIGINT, "is_warning" BIGINT, "row_count" BIGINT, "reason" VARCHAR);
insert into costs__qgate_reasons values
(1,0,4,'amount_type'),
(2,0,2,'amount_type'),
(4,0,1,'amount_type');
create table costs__qgate_runs ("run" BIGINT, "clock" BIGINT, "state" VARCHAR, "started_at" TIMESTAMP WITH TIME ZONE, "finished_at" TIMESTAMP WITH TIME ZONE);
insert into costs__qgate_runs values
(1,1,'succeeded','2026-03-02 12:00:17.005538+00:00','2026-03-02 12:00:17.173624+00:00'),
(2,2,'stopped','2026-03-02 12:00:18.478159+00:00','2026-03-02 12:00:18.589679+00:00'),
(3,3,'succeeded','2026-03-02 12:00:19.207509+00:00','2026-03-02 12:00:19.405609+00:00');
create table fees ("item" VARCHAR, "amount" DECIMAL(10,2));
insert into fees values
('post',1.00),
('post',1.00),
('bank',1.00);
create table fees__qgate_arrivals ("row_key" VARCHAR, "ord" VARCHAR, "seq" BIGINT, "occurrence" BIGINT);
create table fees__qgate_batches ("take" BIGINT, "run" BIGINT, "seq" BIGINT, "source_rows" BIGINT, "row_count" BIGINT, "decided" BIGINT, "seen_again" BIGINT, "unchanged" BIGINT, "outdated" BIGINT, "quarantined" BIGINT, "loaded" BIGINT, "failed" BIGINT, "judged" BIGINT, "usual" BIGINT, "since" BIGINT, "first_take" BIGINT, "batched_by" VARCHAR, "batch" VARCHAR, "batch_value" VARCHAR, "state" VARCHAR, "cause" VARCHAR, "operator" VARCHAR, "note" VARCHAR, "max_ratio" DOUBLE, "recorded_at" TIMESTAMP WITH TIME ZONE);
insert into fees__qgate_batches values
(1,1,1,5,5,0,0,0,0,3,2,3,5,1,1,1,null,null,null,'succeeded',null,null,null,0.9,'2026-03-02 12:00:20.090742+00:00'),
(2,2,2,16,16,0,0,0,0,0,0,10,11,0,2,null,null,null,null,'stopped','10 of 11 rows fail (90.9%; the limit is 90.0%)',null,null,0.9,'2026-03-02 12:00:21.175965+00:00');
create table fees__qgate_corrections ("qgate_entry_id" VARCHAR, "qgate_fingerprint" VARCHAR, "qgate_ord" VARCHAR, "qgate_waived" VARCHAR, "qgate_revision" BIGINT, "qgate_occurrence" BIGINT, "qgate_basis" BIGINT, "qgate_seq" BIGINT, "item" VARCHAR, "amount" VARCHAR);
insert into fees__qgate_corrections values
('q287b6923037c8d27','8e93afeb0640e31ff6eb070858ac39f0af97f3b5debce22fe101cf473a784f9d',null,null,1,1,1,1,'bank','1');
create table fees__qgate_entries ("entry_id" VARCHAR, "fingerprint" VARCHAR, "row_key" VARCHAR, "ord" VARCHAR, "labels" VARCHAR, "batch" VARCHAR, "reasons" VARCHAR, "rules_version" VARCHAR, "details" VARCHAR, "state" VARCHAR, "operator" VARCHAR, "occurrence" BIGINT, "basis" BIGINT, "broken" BIGINT, "seq" BIGINT, "take" BIGINT, "row_index" BIGINT, "is_open" BIGINT, "overruled" BIGINT, "would_pass" BIGINT, "since" BIGINT, "created_at" TIMESTAMP WITH TIME ZONE, "closed_at" TIMESTAMP WITH TIME ZONE, "held_until" TIMESTAMP WITH TIME ZONE, "erased_at" TIMESTAMP WITH TIME ZONE);
insert into fees__qgate_entries values
('q287b6923037c8d27','e3ae6a93b81521e25fd4f5c098a48b628d3de7da0eb966855c4a3303f7a5d47c',null,null,'{"item":"bank"}',null,'amount_type','7c5dfe0e1a1760c6',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:20.090742+00:00','2026-03-02 12:00:20.508534+00:00',null,null),
('q8a05937674d7d593','f5ad4c7e7ca2664553439ef2d27456b8b1dbb0409d4bfea7c245453af139d2b9',null,null,'{"item":"toll"}',null,'amount_type','7c5dfe0e1a1760c6',null,'held',null,1,1,0,1,1,null,1,0,0,1,'2026-03-02 12:00:20.090742+00:00',null,null,null),
('q5c446d6406730246','e7e535fc1debeb3ec72568a4518e4bff29e5a0c75eb240d5a493352dfe0385cc',null,null,'{"item":"fine"}',null,'amount_type','7c5dfe0e1a1760c6',null,'dropped','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:20.090742+00:00','2026-03-02 12:00:20.786782+00:00',null,'2026-03-02 12:00:20.786782+00:00');
create table fees__qgate_events ("entry_id" VARCHAR, "action" VARCHAR, "state" VARCHAR, "operator" VARCHAR, "note" VARCHAR, "fingerprint" VARCHAR, "outcome" VARCHAR, "reasons" VARCHAR, "run" BIGINT, "happened_at" TIMESTAMP WITH TIME ZONE, "held_until" TIMESTAMP WITH TIME ZONE);
insert into fees__qgate_events values
('q287b6923037c8d27','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:20.090742+00:00',null),
('q8a05937674d7d593','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:20.090742+00:00',null),
('q5c446d6406730246','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:20.090742+00:00',null),
('q287b6923037c8d27','reinserted','restored','reviewer',null,'8e93afeb0640e31ff6eb070858ac39f0af97f3b5debce22fe101cf473a784f9d','posted',null,null,'2026-03-02 12:00:20.508534+00:00',null),
('q5c446d6406730246','dropped','dropped','reviewer',null,null,null,null,null,'2026-03-02 12:00:20.786782+00:00',null),
('q5c446d6406730246','erased',null,'reviewer',null,null,null,null,null,'2026-03-02 12:00:20.786782+00:00',null);
create table fees__qgate_left_out ("fingerprint" VARCHAR, "seq" BIGINT, "take" BIGINT, "occurrence" BIGINT, "basis" BIGINT);
insert into fees__qgate_left_out values
('f5ad4c7e7ca2664553439ef2d27456b8b1dbb0409d4bfea7c245453af139d2b9',2,2,2,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,1,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,2,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,3,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,4,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,5,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,6,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,7,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,8,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,9,1),
('27728095d29d671ce46a38fa22201df47fcdcbe1c330bfcfd3f478c4e78a90cd',2,2,3,1);
create table fees__qgate_meta ("format" BIGINT, "clock" BIGINT, "settings" VARCHAR);
insert into fees__qgate_meta values
(1,2,'{"described": [{"name": "item", "data_type": "VARCHAR"}, {"name": "amount", "data_type": "VARCHAR"}], "judged_version": "7c5dfe0e1a1760c6", "bases": [{"number": 1, "columns": [{"name": "item", "quoted": "\"item\"", "kind": "text", "declared": false, "source_type": "VARCHAR", "fact_type": "VARCHAR", "reading": {"kind": "text", "declared": false}, "index": 1, "in_sql": false, "names": ["item"], "in_key": false, "optional": true}, {"name": "amount", "quoted": "\"amount\"", "kind": "decimal", "declared": true, "source_type": "VARCHAR", "fact_type": "decimal(10,2)", "reading": {"kind": "decimal", "declared": true, "precision": 10, "scale": 2}, "index": 2, "in_sql": false, "names": ["amount"], "in_key": false, "optional": false}]}], "rule_versions": {"7c5dfe0e1a1760c6": {"amount_type": "017961b2", "amount_missing": "017961b2"}}, "raw_columns": ["item", "amount"], "keyed": false, "roles": "1531cff3f5795211ca32b5cd90fabed9", "has_facts": true, "last_take": 2, "aged_by": 2}');
create table fees__qgate_postings ("fingerprint" VARCHAR, "occurrence" BIGINT, "basis" BIGINT, "seq" BIGINT);
insert into fees__qgate_postings values
('27728095d29d671ce46a38fa22201df47fcdcbe1c330bfcfd3f478c4e78a90cd',1,1,1),
('27728095d29d671ce46a38fa22201df47fcdcbe1c330bfcfd3f478c4e78a90cd',2,1,1),
('8e93afeb0640e31ff6eb070858ac39f0af97f3b5debce22fe101cf473a784f9d',1,1,1);
create table fees__qgate_raw ("qgate_entry_id" VARCHAR, "item" VARCHAR, "amount" VARCHAR);
insert into fees__qgate_raw values
('q287b6923037c8d27','bank','one'),
('q8a05937674d7d593','toll','?');
create table fees__qgate_reasons ("take" BIGINT, "is_warning" BIGINT, "row_count" BIGINT, "reason" VARCHAR);
insert into fees__qgate_reasons values
(1,0,3,'amount_type'),
(2,0,10,'amount_type');
create table fees__qgate_runs ("run" BIGINT, "clock" BIGINT, "state" VARCHAR, "started_at" TIMESTAMP WITH TIME ZONE, "finished_at" TIMESTAMP WITH TIME ZONE);
insert into fees__qgate_runs values
(1,1,'succeeded','2026-03-02 12:00:20.075919+00:00','2026-03-02 12:00:20.244591+00:00'),
(2,2,'stopped','2026-03-02 12:00:21.158386+00:00','2026-03-02 12:00:21.283660+00:00');
create table levels ("id" VARCHAR, "qty" VARCHAR);
insert into levels values
('A','1'),
('B','92'),
('C','93'),
('D','94'),
('E','95'),
('F','96'),
('G','7'),
('H','81'),
('I','82'),
('J','83'),
('K','84');
create table orders ("day" VARCHAR, "id" VARCHAR, "qty" VARCHAR, "version" VARCHAR);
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
('d2','H','8','2'),
('d2','L','4',null),
('d2','M','99','2'),
('d2','A','1','1'),
('d2','B','92','1'),
('d3','K','91','2'),
('d3','N','5','1'),
('d3','P','81','1'),
('d3','Q','82','1'),
('d3','R','83','1'),
('d3','S','84','1'),
('d3','T','2','1'),
('d4','U','71','1'),
('d4','V','72','1'),
('d5','W','73','1'),
('d5','X','74','1'),
('d6','Y','75','1'),
('d6','Z','76','1');
create table orders_fact ("day" VARCHAR, "id" VARCHAR, "qty" BIGINT, "version" BIGINT);
insert into orders_fact values
('d1','A',1,1),
('d2','L',4,null),
('d2','M',9,2),
('d1','N',5,1),
('d2','H',8,2),
('d1','I',9,1),
('d1','D',4,1),
('d1','K',7,1),
('d1','E',95,1),
('d1','J',2,1);
create table orders_fact__qgate_arrivals ("row_key" VARCHAR, "ord" VARCHAR, "seq" BIGINT, "occurrence" BIGINT);
insert into orders_fact__qgate_arrivals values
('B','1',2,1),
('A','1',2,1),
('L','5',0,1),
('N','1',3,1);
create table orders_fact__qgate_batches ("take" BIGINT, "run" BIGINT, "seq" BIGINT, "source_rows" BIGINT, "row_count" BIGINT, "decided" BIGINT, "seen_again" BIGINT, "unchanged" BIGINT, "outdated" BIGINT, "quarantined" BIGINT, "loaded" BIGINT, "failed" BIGINT, "judged" BIGINT, "usual" BIGINT, "since" BIGINT, "first_take" BIGINT, "batched_by" VARCHAR, "batch" VARCHAR, "batch_value" VARCHAR, "state" VARCHAR, "cause" VARCHAR, "operator" VARCHAR, "note" VARCHAR, "max_ratio" DOUBLE, "recorded_at" TIMESTAMP WITH TIME ZONE);
insert into orders_fact__qgate_batches values
(1,1,1,16,16,0,0,0,0,12,4,12,16,1,1,1,'day','d1','d1','succeeded',null,null,null,0.9,'2026-03-02 12:00:06.166789+00:00'),
(2,2,2,5,5,0,1,1,0,1,2,1,5,1,2,2,'day','d2','d2','succeeded',null,null,null,0.9,'2026-03-02 12:00:06.971108+00:00'),
(3,3,3,2,2,0,0,1,0,1,0,1,2,1,3,3,'day','d3','d3','succeeded',null,null,null,0.9,'2026-03-02 12:00:10.418424+00:00'),
(4,4,3,7,7,0,0,0,0,0,0,4,7,0,4,3,'day','d3','d3','stopped','4 of 7 rows fail (57.1%; the limit is 50.0%)',null,null,0.5,'2026-03-02 12:00:11.048405+00:00'),
(5,4,3,7,7,null,null,null,null,null,null,null,null,0,4,3,'day','d3','d3','rejected','4 of 7 rows fail (57.1%; the limit is 50.0%)','reviewer',null,null,'2026-03-02 12:00:11.486322+00:00'),
(6,5,4,2,2,0,0,0,0,0,0,2,2,0,5,null,'day','d4','d4','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 12:00:11.985321+00:00'),
(7,5,5,2,2,0,0,0,0,0,0,2,2,0,5,null,'day','d5','d5','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 12:00:11.985321+00:00'),
(8,5,6,2,2,0,0,0,0,0,0,2,2,0,5,null,'day','d6','d6','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 12:00:11.985321+00:00'),
(9,5,4,2,2,null,null,null,null,null,null,null,null,0,5,null,'day','d4','d4','rejected','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,'2026-03-02 12:00:12.748804+00:00'),
(10,5,5,2,2,null,null,null,null,null,null,null,null,0,5,null,'day','d5','d5','accepted','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,'2026-03-02 12:00:12.991376+00:00');
create table orders_fact__qgate_corrections ("qgate_entry_id" VARCHAR, "qgate_fingerprint" VARCHAR, "qgate_ord" VARCHAR, "qgate_waived" VARCHAR, "qgate_revision" BIGINT, "qgate_occurrence" BIGINT, "qgate_basis" BIGINT, "qgate_seq" BIGINT, "day" VARCHAR, "id" VARCHAR, "qty" VARCHAR, "version" VARCHAR);
insert into orders_fact__qgate_corrections values
('qbebda138ad233652','dd89294b91ff00d60a69db1aa8442eb9234dfe4e0f41d39bac794bd5e49aead7','1',null,1,1,1,1,'d1','D','3','1'),
('qbebda138ad233652','a8e3c4ab888408b6c0f1cad9aa966240f2ec88ba2e61f08e4a58df459ebbeca5','1',null,2,1,1,1,'d1','D','4','1'),
('q0a89210d050e4ba9','f1a7e096e335a11bda805f078a39b7754c15c54549893601b4b811f85d0be5c7','1',null,1,1,1,1,'d1','K','7','1'),
('qe7c94c79dcdcb149','eff19608de299b206c110f8ec40d52a392f2eedfec1938efe1c66cb22b95e92b','2',null,1,1,1,2,'d2','M','9','2'),
('qfaf0d81ad899459e','06b6fd8cbb9a398a2f22828aa54994abb13e41d5b7f26d4b8bce188576bef4f6','1','qty_range',1,1,1,1,'d1','E','95','1'),
('q95af9bdceceaed72','b1e60c2bedd4cbd16572f0b858f8444d3fc500ccf6c0c30088be8d8c166806b0','1',null,1,1,1,1,'d1','J','2','1');
create table orders_fact__qgate_entries ("entry_id" VARCHAR, "fingerprint" VARCHAR, "row_key" VARCHAR, "ord" VARCHAR, "labels" VARCHAR, "batch" VARCHAR, "reasons" VARCHAR, "rules_version" VARCHAR, "details" VARCHAR, "state" VARCHAR, "operator" VARCHAR, "occurrence" BIGINT, "basis" BIGINT, "broken" BIGINT, "seq" BIGINT, "take" BIGINT, "row_index" BIGINT, "is_open" BIGINT, "overruled" BIGINT, "would_pass" BIGINT, "since" BIGINT, "created_at" TIMESTAMP WITH TIME ZONE, "closed_at" TIMESTAMP WITH TIME ZONE, "held_until" TIMESTAMP WITH TIME ZONE, "erased_at" TIMESTAMP WITH TIME ZONE);
insert into orders_fact__qgate_entries values
('q8fdceaa90f9f8a5f','61de3961962da79f512a88d0bf01fb808acd99d9df44baa011c5a8712c647342','B','1','{"id":"B"}','d1','qty_range','f8afc3cefb97ebbd',null,'held',null,1,1,0,1,1,null,1,0,0,1,'2026-03-02 12:00:06.166789+00:00',null,null,null),
('q48bc0fda3968504b','c740b9b6adf17aef4d4bf090f87eec264a3219198dfa387a20ba65b8acaa215b','C','1','{"id":"C"}','d1','qty_range','f8afc3cefb97ebbd',null,'in_review','reviewer',1,1,0,1,1,null,1,0,0,1,'2026-03-02 12:00:06.166789+00:00',null,null,null),
('qbebda138ad233652','9fc683e1abbd064a4368f50d7e054fd9c522da4c7fae66e6b6147f9f7688bd4b','D','1','{"id":"D"}','d1','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:06.166789+00:00','2026-03-02 12:00:07.831645+00:00',null,null),
('qfaf0d81ad899459e','06b6fd8cbb9a398a2f22828aa54994abb13e41d5b7f26d4b8bce188576bef4f6','E','1','{"id":"E"}','d1','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:06.166789+00:00','2026-03-02 12:00:09.298503+00:00',null,null),
('q88db1594771f4f6f','393d1ae88a15505eb411ecf33326e0f018a40203d09a14f1cef9babb00a41bb3','F','1','{"id":"F"}','d1','qty_range','f8afc3cefb97ebbd',null,'dropped','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:06.166789+00:00','2026-03-02 12:00:09.921288+00:00',null,null),
('q015cae48ba49d5a5','b0f8088beab272e60a7cd04a26a4586d2459a7c58b6c4bd5ee953ca86900193d','G','1','{"id":"G"}','d1','qty_range','f8afc3cefb97ebbd',null,'returned','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:06.166789+00:00','2026-03-02 12:00:10.135738+00:00',null,null),
('q5165196d67af89a3','f63ed75b404f6af41a6aa4a333c170ab0efb894999edf9b590f77bb2a4c3f702','H','1','{"id":"H"}','d1','qty_range','f8afc3cefb97ebbd',null,'superseded',null,1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:06.166789+00:00','2026-03-02 12:00:06.971108+00:00',null,null),
('q05c35175615418ec','0f11a8c16efb0ee12956ba615e6338019b20ecc44334ae8110be93f7b5d40c13','I','1','{"id":"I"}','d1','known','f8afc3cefb97ebbd',null,'released',null,1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:06.166789+00:00','2026-03-02 12:00:06.971108+00:00',null,null),
('qf9f6f6e0606f62aa','c55e13d7d97bbdf9db4a9820be867878c2b92a3752f97707ecae882ef1e4afe6','J','1','{"id":"J"}','d1','duplicate_key','f8afc3cefb97ebbd',null,'superseded','reviewer',1,1,0,1,1,null,0,1,0,1,'2026-03-02 12:00:06.166789+00:00','2026-03-02 12:00:09.637175+00:00',null,null),
('q95af9bdceceaed72','b1e60c2bedd4cbd16572f0b858f8444d3fc500ccf6c0c30088be8d8c166806b0','J','1','{"id":"J"}','d1','duplicate_key','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:06.166789+00:00','2026-03-02 12:00:09.637175+00:00',null,null),
('q0a89210d050e4ba9','a6d7c4663ac090bb4bc1837ca3f37d001b66d677bab846db71643d7609be5bd4','K','1','{"id":"K"}','d1','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:06.166789+00:00','2026-03-02 12:00:08.618326+00:00',null,null),
('qf07a664ef86d41ee','e2350635bc28410d69fd2fec1d38f6373cbe03033843419e3872f4c20bbf2e7c','O','1','{"id":"O"}','d1','known','f8afc3cefb97ebbd',null,'held',null,1,1,0,1,1,null,1,0,0,1,'2026-03-02 12:00:06.166789+00:00',null,null,null),
('qe7c94c79dcdcb149','a70f6e65db412212d8b58d25abc9955f963e3ba11059f26fd726c42ba4846cc7','M','2','{"id":"M"}','d2','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,2,2,null,0,0,0,2,'2026-03-02 12:00:06.971108+00:00','2026-03-02 12:00:08.994836+00:00',null,null),
('q6ab2a02829ac1c7b','8789174a5563220dd360009c46d23c90662158955af0ae07a405bdd61c556b5e','K','2','{"id":"K"}','d3','qty_range','f8afc3cefb97ebbd',null,'held',null,1,1,0,3,3,null,1,0,0,3,'2026-03-02 12:00:10.418424+00:00',null,null,null);
create table orders_fact__qgate_events ("entry_id" VARCHAR, "action" VARCHAR, "state" VARCHAR, "operator" VARCHAR, "note" VARCHAR, "fingerprint" VARCHAR, "outcome" VARCHAR, "reasons" VARCHAR, "run" BIGINT, "happened_at" TIMESTAMP WITH TIME ZONE, "held_until" TIMESTAMP WITH TIME ZONE);
insert into orders_fact__qgate_events values
('q8fdceaa90f9f8a5f','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:06.166789+00:00',null),
('q48bc0fda3968504b','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:06.166789+00:00',null),
('qbebda138ad233652','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:06.166789+00:00',null),
('qfaf0d81ad899459e','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:06.166789+00:00',null),
('q88db1594771f4f6f','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:06.166789+00:00',null),
('q015cae48ba49d5a5','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:06.166789+00:00',null),
('q5165196d67af89a3','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:06.166789+00:00',null),
('q05c35175615418ec','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:06.166789+00:00',null),
('q0a89210d050e4ba9','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:06.166789+00:00',null),
('qf07a664ef86d41ee','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:06.166789+00:00',null),
('qf9f6f6e0606f62aa','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:06.166789+00:00',null),
('q95af9bdceceaed72','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:06.166789+00:00',null),
('qe7c94c79dcdcb149','quarantined','held',null,null,null,null,null,2,'2026-03-02 12:00:06.971108+00:00',null),
('q5165196d67af89a3','superseded','superseded',null,null,null,null,null,2,'2026-03-02 12:00:06.971108+00:00',null),
('q05c35175615418ec','released','released',null,null,null,null,null,2,'2026-03-02 12:00:06.971108+00:00',null),
('q48bc0fda3968504b','claimed','in_review','reviewer',null,null,null,null,null,'2026-03-02 12:00:07.521896+00:00',null),
('qbebda138ad233652','reinserted','restored','reviewer',null,'dd89294b91ff00d60a69db1aa8442eb9234dfe4e0f41d39bac794bd5e49aead7','posted',null,null,'2026-03-02 12:00:07.831645+00:00',null),
('qbebda138ad233652','amended',null,'reviewer',null,'a8e3c4ab888408b6c0f1cad9aa966240f2ec88ba2e61f08e4a58df459ebbeca5','posted',null,null,'2026-03-02 12:00:08.241644+00:00',null),
('q0a89210d050e4ba9','reinserted','restored','reviewer',null,'f1a7e096e335a11bda805f078a39b7754c15c54549893601b4b811f85d0be5c7','posted',null,null,'2026-03-02 12:00:08.618326+00:00',null),
('qe7c94c79dcdcb149','reinserted','restored','reviewer',null,'eff19608de299b206c110f8ec40d52a392f2eedfec1938efe1c66cb22b95e92b','posted',null,null,'2026-03-02 12:00:08.994836+00:00',null),
('qfaf0d81ad899459e','restored','restored','reviewer','in bulk','06b6fd8cbb9a398a2f22828aa54994abb13e41d5b7f26d4b8bce188576bef4f6','posted',null,null,'2026-03-02 12:00:09.298503+00:00',null),
('q95af9bdceceaed72','restored','restored','reviewer',null,'b1e60c2bedd4cbd16572f0b858f8444d3fc500ccf6c0c30088be8d8c166806b0','posted',null,null,'2026-03-02 12:00:09.637175+00:00',null),
('qf9f6f6e0606f62aa','superseded','superseded','reviewer',null,null,null,null,null,'2026-03-02 12:00:09.637175+00:00',null),
('q88db1594771f4f6f','dropped','dropped','reviewer',null,null,null,null,null,'2026-03-02 12:00:09.921288+00:00',null),
('q015cae48ba49d5a5','exported',null,'reviewer',null,null,null,null,null,'2026-03-02 12:00:10.135738+00:00',null),
('q015cae48ba49d5a5','returned','returned','reviewer',null,null,null,null,null,'2026-03-02 12:00:10.135738+00:00',null),
('q6ab2a02829ac1c7b','quarantined','held',null,null,null,null,null,3,'2026-03-02 12:00:10.418424+00:00',null);
create table orders_fact__qgate_left_out ("fingerprint" VARCHAR, "seq" BIGINT, "take" BIGINT, "occurrence" BIGINT, "basis" BIGINT);
insert into orders_fact__qgate_left_out values
('834c3130c83a4bef97b380db2137f118e56266cc50c709900ac26cba1637d6be',3,4,1,1),
('85c86e52f2c032b090a5270fa478f794306287bbd1468cae567d4873f35a9813',3,4,1,1),
('ec1a046d67907353bcbdf6cce717ed2089fa60d03f8df87bc939d32f298a1aca',3,4,1,1),
('fcabc3083ed1695ba779d82270a8d7f55d30b9c41ad031463a89e8f38c150561',3,4,1,1),
('2aeefc48dc13738e4e519b6012b3d81eec53b2a4c5ff86d4ff91921b739f0741',3,4,1,1);
create table orders_fact__qgate_meta ("format" BIGINT, "clock" BIGINT, "settings" VARCHAR);
insert into orders_fact__qgate_meta values
(1,5,'{"described": [{"name": "day", "data_type": "VARCHAR"}, {"name": "id", "data_type": "VARCHAR"}, {"name": "qty", "data_type": "VARCHAR"}, {"name": "version", "data_type": "VARCHAR"}], "judged_version": "f8afc3cefb97ebbd", "bases": [{"number": 1, "columns": [{"name": "id", "quoted": "\"id\"", "kind": "text", "declared": false, "source_type": "VARCHAR", "fact_type": "VARCHAR", "reading": {"kind": "text", "declared": false}, "index": 2, "in_sql": false, "names": ["id"], "in_key": true, "optional": false}, {"name": "qty", "quoted": "\"qty\"", "kind": "integer", "declared": true, "source_type": "VARCHAR", "fact_type": "bigint", "reading": {"kind": "integer", "declared": true}, "index": 3, "in_sql": false, "names": ["qty"], "in_key": false, "optional": false}, {"name": "version", "quoted": "\"version\"", "kind": "integer", "declared": true, "source_type": "VARCHAR", "fact_type": "bigint", "reading": {"kind": "integer", "declared": true}, "index": 4, "in_sql": false, "names": ["version"], "in_key": false, "optional": true}]}], "rule_versions": {"f8afc3cefb97ebbd": {"qty_type": "279ded60", "version_type": "279ded60", "qty_range": "3cdbb737", "known": "8a5c4d18"}, "48d9891cbf530bea": {"qty_type": "279ded60", "version_type": "279ded60", "qty_range": "3cdbb737", "known": "8a5c4d18"}}, "raw_columns": ["day", "id", "qty", "version"], "keyed": true, "roles": "58156f8f719a7110498ec65679233c64", "has_facts": true, "last_take": 8, "aged_by": 5, "lost_orders": true}');
create table orders_fact__qgate_postings ("fingerprint" VARCHAR, "occurrence" BIGINT, "basis" BIGINT, "seq" BIGINT);
create table orders_fact__qgate_raw ("qgate_entry_id" VARCHAR, "day" VARCHAR, "id" VARCHAR, "qty" VARCHAR, "version" VARCHAR);
insert into orders_fact__qgate_raw values
('q8fdceaa90f9f8a5f','d1','B','92','1'),
('q48bc0fda3968504b','d1','C','93','1'),
('qbebda138ad233652','d1','D','94','1'),
('qfaf0d81ad899459e','d1','E','95','1'),
('q88db1594771f4f6f','d1','F','96','1'),
('q015cae48ba49d5a5','d1','G','97','1'),
('q5165196d67af89a3','d1','H','98','1'),
('q05c35175615418ec','d1','I','9','1'),
('qf9f6f6e0606f62aa','d1','J','1','1'),
('q95af9bdceceaed72','d1','J','2','1'),
('q0a89210d050e4ba9','d1','K','91','1'),
('qf07a664ef86d41ee','d1','O','6','1'),
('qe7c94c79dcdcb149','d2','M','99','2'),
('q6ab2a02829ac1c7b','d3','K','91','2');
create table orders_fact__qgate_reasons ("take" BIGINT, "is_warning" BIGINT, "row_count" BIGINT, "reason" VARCHAR);
insert into orders_fact__qgate_reasons values
(1,0,8,'qty_range'),
(1,0,2,'duplicate_key'),
(1,0,2,'known'),
(2,0,1,'qty_range'),
(3,0,1,'qty_range'),
(4,0,4,'qty_range'),
(6,0,2,'qty_range'),
(7,0,2,'qty_range'),
(8,0,2,'qty_range');
create table orders_fact__qgate_runs ("run" BIGINT, "clock" BIGINT, "state" VARCHAR, "started_at" TIMESTAMP WITH TIME ZONE, "finished_at" TIMESTAMP WITH TIME ZONE);
insert into orders_fact__qgate_runs values
(1,1,'succeeded','2026-03-02 12:00:06.148217+00:00','2026-03-02 12:00:06.490298+00:00'),
(2,2,'succeeded','2026-03-02 12:00:06.950198+00:00','2026-03-02 12:00:07.270218+00:00'),
(3,3,'succeeded','2026-03-02 12:00:10.401022+00:00','2026-03-02 12:00:10.656504+00:00'),
(4,4,'stopped','2026-03-02 12:00:11.031339+00:00','2026-03-02 12:00:11.281098+00:00'),
(5,5,'stopped','2026-03-02 12:00:11.967068+00:00','2026-03-02 12:00:12.553290+00:00');
create table spending ("sent" TIMESTAMP WITH TIME ZONE, "item" VARCHAR, "amount" VARCHAR, "shop" VARCHAR);
insert into spending values
('2026-03-01 23:30:00+00:00','tea','1.50','north'),
('2026-03-01 23:30:00+00:00','tea','1.5','north'),
('2026-03-01 23:30:00+00:00','café','two','north'),
('2026-03-01 23:30:00+00:00','café','two','north'),
('2026-03-01 23:30:00+00:00','ink','?','north'),
('2026-03-01 23:30:00+00:00','pen','x','north'),
('2026-03-02 23:30:00+00:00','oil','?','north'),
('2026-03-02 23:30:00+00:00','gas','?','north'),
('2026-03-03 23:30:00+00:00','tea','1.5','north'),
('2026-03-03 23:30:00+00:00','jam','3','south'),
('2026-03-03 23:30:00+00:00','nib','?','south');
create table stock ("id" VARCHAR, "qty" BIGINT);
insert into stock values
('A',1),
('B',2),
('G',7),
('E',5);
create table stock__qgate_arrivals ("row_key" VARCHAR, "ord" VARCHAR, "seq" BIGINT, "occurrence" BIGINT);
create table stock__qgate_batches ("take" BIGINT, "run" BIGINT, "seq" BIGINT, "source_rows" BIGINT, "row_count" BIGINT, "decided" BIGINT, "seen_again" BIGINT, "unchanged" BIGINT, "outdated" BIGINT, "quarantined" BIGINT, "loaded" BIGINT, "failed" BIGINT, "judged" BIGINT, "usual" BIGINT, "since" BIGINT, "first_take" BIGINT, "batched_by" VARCHAR, "batch" VARCHAR, "batch_value" VARCHAR, "state" VARCHAR, "cause" VARCHAR, "operator" VARCHAR, "note" VARCHAR, "max_ratio" DOUBLE, "recorded_at" TIMESTAMP WITH TIME ZONE);
insert into stock__qgate_batches values
(1,1,1,4,4,0,0,0,0,3,1,3,4,1,1,1,null,null,null,'succeeded',null,null,null,0.9,'2026-01-01 12:00:00.254212+00:00'),
(2,2,2,7,7,2,1,1,0,2,1,2,3,1,2,2,null,null,null,'succeeded',null,null,null,0.9,'2026-02-10 12:00:00.264671+00:00'),
(3,3,3,9,9,0,0,0,0,0,0,2,2,0,3,null,null,null,null,'stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 12:00:15.738643+00:00'),
(4,3,3,9,9,null,null,null,null,null,null,null,null,0,3,null,null,null,null,'rejected','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,'2026-03-02 12:00:16.121320+00:00'),
(5,4,4,11,9,0,0,0,0,0,0,2,2,0,4,null,null,null,null,'stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 12:00:16.484426+00:00');
create table stock__qgate_corrections ("qgate_entry_id" VARCHAR, "qgate_fingerprint" VARCHAR, "qgate_ord" VARCHAR, "qgate_waived" VARCHAR, "qgate_revision" BIGINT, "qgate_occurrence" BIGINT, "qgate_basis" BIGINT, "qgate_seq" BIGINT, "id" VARCHAR, "qty" VARCHAR);
insert into stock__qgate_corrections values
('qc0aed1ffec4194d4','5dfdc1c62af564e0b5bfe9d64005b877c9d9774db5afb3874a8b9f834c15e592',null,null,1,1,1,1,'B','2'),
('qe1087e5ee4b407c2','c8629f88fc89dd86e9b74fffa770a6b35d3aa98e670209e77c0375b7bab640bc',null,null,1,1,1,2,'E','5');
create table stock__qgate_entries ("entry_id" VARCHAR, "fingerprint" VARCHAR, "row_key" VARCHAR, "ord" VARCHAR, "labels" VARCHAR, "batch" VARCHAR, "reasons" VARCHAR, "rules_version" VARCHAR, "details" VARCHAR, "state" VARCHAR, "operator" VARCHAR, "occurrence" BIGINT, "basis" BIGINT, "broken" BIGINT, "seq" BIGINT, "take" BIGINT, "row_index" BIGINT, "is_open" BIGINT, "overruled" BIGINT, "would_pass" BIGINT, "since" BIGINT, "created_at" TIMESTAMP WITH TIME ZONE, "closed_at" TIMESTAMP WITH TIME ZONE, "held_until" TIMESTAMP WITH TIME ZONE, "erased_at" TIMESTAMP WITH TIME ZONE);
insert into stock__qgate_entries values
(null,'77ad69b61276d1cb7a287a11f43c6dc538c9dffd30bf3678733a9d7b8114d0b2','*',null,null,null,null,null,null,'restored',null,1,1,1,1,null,null,0,0,0,null,null,null,null,'2026-03-02 12:00:15.382330+00:00'),
(null,'669d13086bb431af374e11c5df736a66b09a2f331af780817bffd7b9beca26b9','*',null,null,null,null,null,null,'dropped',null,1,1,1,1,null,null,0,0,0,null,null,null,null,'2026-01-01 12:00:01.133721+00:00'),
('qa3aa555b3c41611a','1d7b3334a0e925d3cfb9a7f1cec702fd6dcd74791a4c32418e34bc15d52bcc7e','D',null,'{"id":"D"}',null,'qty_range','30004ab39c22c950',null,'held',null,1,1,0,1,1,null,1,0,0,1,'2026-01-01 12:00:00.254212+00:00',null,'2026-12-31 23:59:59.999999+00:00',null),
('qe1087e5ee4b407c2','3943e9f249c2acda5a03de61f7ee9809dd03fd1e8ad744a98551cf963badfc21','E',null,'{"id":"E"}',null,'qty_range','30004ab39c22c950',null,'restored','reviewer',1,1,0,2,2,null,0,0,0,2,'2026-02-10 12:00:00.264671+00:00','2026-02-10 12:00:00.733328+00:00',null,'2026-03-02 12:00:15.382330+00:00'),
('q1e00983c126d8f8c','8db3dbc65905a8119bde53770aef04435a4afd8dac849fec7199f199b4320c24','F',null,'{"id":"F"}',null,'qty_range','30004ab39c22c950',null,'dropped',null,1,1,0,2,2,null,0,0,0,2,'2026-02-10 12:00:00.264671+00:00','2026-03-02 12:00:15.382330+00:00',null,'2026-03-02 12:00:15.382330+00:00');
create table stock__qgate_events ("entry_id" VARCHAR, "action" VARCHAR, "state" VARCHAR, "operator" VARCHAR, "note" VARCHAR, "fingerprint" VARCHAR, "outcome" VARCHAR, "reasons" VARCHAR, "run" BIGINT, "happened_at" TIMESTAMP WITH TIME ZONE, "held_until" TIMESTAMP WITH TIME ZONE);
insert into stock__qgate_events values
('qa3aa555b3c41611a','quarantined','held',null,null,null,null,null,1,'2026-01-01 12:00:00.254212+00:00',null),
('qa3aa555b3c41611a','put_on_hold',null,'reviewer',null,null,null,null,null,'2026-01-01 12:00:00.940296+00:00','2026-12-31 23:59:59.999999+00:00'),
('qe1087e5ee4b407c2','quarantined','held',null,null,null,null,null,2,'2026-02-10 12:00:00.264671+00:00',null),
('q1e00983c126d8f8c','quarantined','held',null,null,null,null,null,2,'2026-02-10 12:00:00.264671+00:00',null),
('qe1087e5ee4b407c2','reinserted','restored','reviewer',null,'c8629f88fc89dd86e9b74fffa770a6b35d3aa98e670209e77c0375b7bab640bc','posted',null,null,'2026-02-10 12:00:00.733328+00:00',null),
('q1e00983c126d8f8c','expired','dropped',null,null,null,null,null,null,'2026-03-02 12:00:15.382330+00:00',null),
('qe1087e5ee4b407c2','erased',null,null,null,null,null,null,null,'2026-03-02 12:00:15.382330+00:00',null),
('q1e00983c126d8f8c','erased',null,null,null,null,null,null,null,'2026-03-02 12:00:15.382330+00:00',null);
create table stock__qgate_left_out ("fingerprint" VARCHAR, "seq" BIGINT, "take" BIGINT, "occurrence" BIGINT, "basis" BIGINT);
insert into stock__qgate_left_out values
('741ad9283a232110629f1fd07752fe24d3cb2ce8b64db28f56b4f18f108784c0',3,3,1,1),
('ded8c901cd347670a73ae846e3920ad94a8d04caded011f139137132edd3818b',3,3,1,1),
('ada44c75290708e043de74fa33823c9ce911f343309bfb3b13ce1165174541b6',4,5,1,1),
('6fd6bcfbed56b914491bac2cb24b8fd3502f894ae31eb355f6ab8b87acf0c5a0',4,5,1,1);
create table stock__qgate_meta ("format" BIGINT, "clock" BIGINT, "settings" VARCHAR);
insert into stock__qgate_meta values
(1,4,'{"described": [{"name": "id", "data_type": "VARCHAR"}, {"name": "qty", "data_type": "VARCHAR"}], "judged_version": "30004ab39c22c950", "bases": [{"number": 1, "columns": [{"name": "id", "quoted": "\"id\"", "kind": "text", "declared": false, "source_type": "VARCHAR", "fact_type": "VARCHAR", "reading": {"kind": "text", "declared": false}, "index": 1, "in_sql": false, "names": ["id"], "in_key": true, "optional": false}, {"name": "qty", "quoted": "\"qty\"", "kind": "integer", "declared": true, "source_type": "VARCHAR", "fact_type": "bigint", "reading": {"kind": "integer", "declared": true}, "index": 2, "in_sql": false, "names": ["qty"], "in_key": false, "optional": false}]}], "rule_versions": {"30004ab39c22c950": {"id_missing": "336720d1", "qty_type": "279ded60", "qty_range": "3cdbb737"}}, "raw_columns": ["id", "qty"], "keyed": true, "roles": "5c3759bb62838ca29fb5fbfbfe0ddb17", "has_facts": true, "last_take": 5, "aged_by": 4}');
create table stock__qgate_postings ("fingerprint" VARCHAR, "occurrence" BIGINT, "basis" BIGINT, "seq" BIGINT);
create table stock__qgate_raw ("qgate_entry_id" VARCHAR, "id" VARCHAR, "qty" VARCHAR);
insert into stock__qgate_raw values
('qa3aa555b3c41611a','D','94');
create table stock__qgate_reasons ("take" BIGINT, "is_warning" BIGINT, "row_count" BIGINT, "reason" VARCHAR);
insert into stock__qgate_reasons values
(1,0,3,'qty_range'),
(2,0,2,'qty_range'),
(3,0,2,'qty_range'),
(5,0,2,'qty_range');
create table stock__qgate_runs ("run" BIGINT, "clock" BIGINT, "state" VARCHAR, "started_at" TIMESTAMP WITH TIME ZONE, "finished_at" TIMESTAMP WITH TIME ZONE);
insert into stock__qgate_runs values
(1,1,'succeeded','2026-01-01 12:00:00.239277+00:00','2026-01-01 12:00:00.361909+00:00'),
(2,2,'succeeded','2026-02-10 12:00:00.244039+00:00','2026-02-10 12:00:00.441893+00:00'),
(3,3,'stopped','2026-03-02 12:00:15.721905+00:00','2026-03-02 12:00:15.861197+00:00'),
(4,4,'stopped','2026-03-02 12:00:16.467456+00:00','2026-03-02 12:00:16.635732+00:00');
