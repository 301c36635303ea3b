create table catalog ("id" text);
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
create table charges ("item" text, "amount" text);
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
create table costs ("sent" timestamp(6) with time zone, "item" text, "amount" numeric(10,2), "shop" text);
insert into costs values
('2026-03-02 00:30:00+01:00','tea',1.50,null),
('2026-03-02 00:30:00+01:00','tea',1.50,null),
('2026-03-02 00:30:00+01:00','café',2.00,null),
('2026-03-02 00:30:00+01:00','café',2.00,null),
('2026-03-04 00:30:00+01:00','jam',3.00,'south'),
('2026-03-04 00:30:00+01:00','nib',4.00,'south');
create table costs__qgate_arrivals ("row_key" text, "ord" text, "seq" bigint, "occurrence" bigint);
insert into costs__qgate_arrivals values
('1c4b6a96454c5cf1816445c2173652c7b34273b30b621d32f8a05372c78edba1',null,3,1);
create table costs__qgate_batches ("take" bigint, "run" bigint, "seq" bigint, "source_rows" bigint, "row_count" bigint, "decided" bigint, "seen_again" bigint, "unchanged" bigint, "outdated" bigint, "quarantined" bigint, "loaded" bigint, "failed" bigint, "judged" bigint, "usual" bigint, "since" bigint, "first_take" bigint, "batched_by" text, "batch" text, "batch_value" text, "state" text, "cause" text, "operator" text, "note" text, "max_ratio" double precision, "recorded_at" timestamp with time zone);
insert into costs__qgate_batches values
(1,1,1,6,6,0,0,0,0,4,2,4,6,1,1,1,'sent','2026-03-02 00:30:00+01','2026-03-01 23:30:00','succeeded',null,null,null,0.9,'2026-03-02 13:00:12.940545+01:00'),
(2,2,2,2,2,0,0,0,0,0,0,2,2,0,2,null,'sent','2026-03-03 00:30:00+01','2026-03-02 23:30:00','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 13:00:13.865148+01:00'),
(3,2,2,2,2,null,null,null,null,null,null,null,null,0,2,null,'sent','2026-03-03 00:30:00+01','2026-03-02 23:30:00','rejected','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,'2026-03-02 13:00:14.083370+01:00'),
(4,3,3,3,3,0,0,1,0,1,1,1,3,1,3,4,'sent','2026-03-04 00:30:00+01','2026-03-03 23:30:00','succeeded',null,null,null,0.9,'2026-03-02 13:00:14.351422+01:00');
create table costs__qgate_corrections ("qgate_entry_id" text, "qgate_fingerprint" text, "qgate_ord" text, "qgate_waived" text, "qgate_revision" bigint, "qgate_occurrence" bigint, "qgate_basis" bigint, "qgate_seq" bigint, "sent" text, "item" text, "amount" text, "shop" text);
insert into costs__qgate_corrections values
('q0cfe01c30df30765','3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',null,null,1,1,1,1,'2026-03-02 00:30:00+01','café','2',null),
('q4c6ee71673cd5929','3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',null,null,1,2,1,1,'2026-03-02 00:30:00+01','café','2',null),
('qed845d4e0aab8627','817b8ab4fcea9660bb5d51f9361f8edc8f88c4734ea06663f3a6a3315418cf1b',null,null,1,1,2,3,'2026-03-04 00:30:00+01','nib','4','south');
create table costs__qgate_entries ("entry_id" text, "fingerprint" text, "row_key" text, "ord" text, "labels" text, "batch" text, "reasons" text, "rules_version" text, "details" text, "state" text, "operator" text, "occurrence" bigint, "basis" bigint, "broken" bigint, "seq" bigint, "take" bigint, "row_index" bigint, "is_open" bigint, "overruled" bigint, "would_pass" bigint, "since" bigint, "created_at" timestamp with time zone, "closed_at" timestamp with time zone, "held_until" timestamp with time zone, "erased_at" timestamp with time zone);
insert into costs__qgate_entries values
('qefff67dd2e5996e8','bdd03f7a023a921e3cf688bdcf8b49ebf53129f127d62b2fa3056a9da4924c19',null,null,'{"item" : "pen"}','2026-03-02 00:30:00+01','amount_type','9f8486a529df6aa5',null,'held',null,1,1,0,1,1,null,1,0,0,1,'2026-03-02 13:00:12.940545+01:00',null,null,null),
('q0cfe01c30df30765','48ef5bbad6f22b014ec52ff2062a71ebac0e506f31aa05a55a9c29bf65f0a29f',null,null,'{"item" : "café"}','2026-03-02 00:30:00+01','amount_type','9f8486a529df6aa5',null,'restored','reviewer',2,1,0,1,1,null,0,0,0,1,'2026-03-02 13:00:12.940545+01:00','2026-03-02 13:00:13.237934+01:00',null,null),
('q4c6ee71673cd5929','48ef5bbad6f22b014ec52ff2062a71ebac0e506f31aa05a55a9c29bf65f0a29f',null,null,'{"item" : "café"}','2026-03-02 00:30:00+01','amount_type','9f8486a529df6aa5',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 13:00:12.940545+01:00','2026-03-02 13:00:13.450078+01:00',null,null),
('q8808d630418e5bdc','7f310395422a0082c1aa75af9abf21173a9250991e0e7255782417507c9fd609',null,null,'{"item" : "ink"}','2026-03-02 00:30:00+01','amount_type','9f8486a529df6aa5',null,'dropped','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 13:00:12.940545+01:00','2026-03-02 13:00:13.664478+01:00',null,null),
('qed845d4e0aab8627','da257a466940f8beca60bcb726bb60664d30eaca1b6520ff75398ee2a606e8c8',null,null,'{"item" : "nib"}','2026-03-04 00:30:00+01','amount_type','9f8486a529df6aa5',null,'restored','reviewer',1,2,0,3,4,null,0,0,0,3,'2026-03-02 13:00:14.351422+01:00','2026-03-02 13:00:14.599873+01:00',null,null);
create table costs__qgate_events ("entry_id" text, "action" text, "state" text, "operator" text, "note" text, "fingerprint" text, "outcome" text, "reasons" text, "run" bigint, "happened_at" timestamp with time zone, "held_until" timestamp with time zone);
insert into costs__qgate_events values
('q8808d630418e5bdc','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:12.940545+01:00',null),
('qefff67dd2e5996e8','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:12.940545+01:00',null),
('q4c6ee71673cd5929','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:12.940545+01:00',null),
('q0cfe01c30df30765','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:12.940545+01:00',null),
('q0cfe01c30df30765','reinserted','restored','reviewer',null,'3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d','posted',null,null,'2026-03-02 13:00:13.237934+01:00',null),
('q4c6ee71673cd5929','reinserted','restored','reviewer',null,'3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d','posted',null,null,'2026-03-02 13:00:13.450078+01:00',null),
('q8808d630418e5bdc','dropped','dropped','reviewer',null,null,null,null,null,'2026-03-02 13:00:13.664478+01:00',null),
('qed845d4e0aab8627','quarantined','held',null,null,null,null,null,3,'2026-03-02 13:00:14.351422+01:00',null),
('qed845d4e0aab8627','reinserted','restored','reviewer',null,'817b8ab4fcea9660bb5d51f9361f8edc8f88c4734ea06663f3a6a3315418cf1b','posted',null,null,'2026-03-02 13:00:14.599873+01:00',null);
create table costs__qgate_left_out ("fingerprint" text, "seq" bigint, "take" bigint, "occurrence" bigint, "basis" bigint);
create table costs__qgate_meta ("format" bigint, "clock" bigint, "settings" text);
insert into costs__qgate_meta values
(1,3,'{"described": [{"name": "sent", "data_type": "timestamp(6) with time zone"}, {"name": "item", "data_type": "text"}, {"name": "amount", "data_type": "text"}, {"name": "shop", "data_type": "text"}], "judged_version": "9f8486a529df6aa5", "bases": [{"number": 1, "columns": [{"name": "item", "quoted": "\"item\"", "kind": "text", "declared": false, "source_type": "text", "fact_type": "text", "reading": {"kind": "text", "declared": false}, "index": 2, "in_sql": false, "names": ["item"], "in_key": false, "optional": true}, {"name": "amount", "quoted": "\"amount\"", "kind": "decimal", "declared": true, "source_type": "text", "fact_type": "numeric(10,2)", "reading": {"kind": "decimal", "declared": true, "precision": 10, "scale": 2}, "index": 3, "in_sql": false, "names": ["amount"], "in_key": false, "optional": false}]}, {"number": 2, "columns": [{"name": "item", "quoted": "\"item\"", "kind": "text", "declared": false, "source_type": "text", "fact_type": "text", "reading": {"kind": "text", "declared": false}, "index": 2, "in_sql": false, "names": ["item"], "in_key": false, "optional": true}, {"name": "amount", "quoted": "\"amount\"", "kind": "decimal", "declared": true, "source_type": "text", "fact_type": "numeric(10,2)", "reading": {"kind": "decimal", "declared": true, "precision": 10, "scale": 2}, "index": 3, "in_sql": false, "names": ["amount"], "in_key": false, "optional": false}, {"name": "shop", "quoted": "\"shop\"", "kind": "text", "declared": false, "source_type": "text", "fact_type": "text", "reading": {"kind": "text", "declared": false}, "index": 4, "in_sql": false, "names": [], "in_key": false, "optional": true}]}], "rule_versions": {"9f8486a529df6aa5": {"sent_type": "21385ced", "amount_type": "017961b2", "amount_missing": "017961b2"}}, "raw_columns": ["sent", "item", "amount", "shop"], "keyed": false, "roles": "1531cff3f5795211ca32b5cd90fabed9", "has_facts": true, "last_take": 4, "aged_by": 3}');
create table costs__qgate_postings ("fingerprint" text, "occurrence" bigint, "basis" bigint, "seq" bigint);
insert into costs__qgate_postings values
('1c4b6a96454c5cf1816445c2173652c7b34273b30b621d32f8a05372c78edba1',1,1,1),
('1c4b6a96454c5cf1816445c2173652c7b34273b30b621d32f8a05372c78edba1',2,1,1),
('3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',1,1,1),
('3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',2,1,1),
('b5a6d2984de02018d90c060b518436591db63218e61564d15bae6ae192fafba4',1,2,3),
('817b8ab4fcea9660bb5d51f9361f8edc8f88c4734ea06663f3a6a3315418cf1b',1,2,3);
create table costs__qgate_raw ("qgate_entry_id" text, "sent" text, "item" text, "amount" text, "shop" text);
insert into costs__qgate_raw values
('q4c6ee71673cd5929','2026-03-02 00:30:00+01','café','two',null),
('q0cfe01c30df30765','2026-03-02 00:30:00+01','café','two',null),
('q8808d630418e5bdc','2026-03-02 00:30:00+01','ink','?',null),
('qefff67dd2e5996e8','2026-03-02 00:30:00+01','pen','x',null),
('qed845d4e0aab8627','2026-03-04 00:30:00+01','nib','?','south');
create table costs__qgate_reasons ("take" bigint, "is_warning" bigint, "row_count" bigint, "reason" text);
insert into costs__qgate_reasons values
(1,0,4,'amount_type'),
(2,0,2,'amount_type'),
(4,0,1,'amount_type');
create table costs__qgate_runs ("run" bigint, "clock" bigint, "state" text, "started_at" timestamp with time zone, "finished_at" timestamp with time zone);
insert into costs__qgate_runs values
(1,1,'succeeded','2026-03-02 13:00:12.928240+01:00','2026-03-02 13:00:13.033067+01:00'),
(2,2,'stopped','2026-03-02 13:00:13.848617+01:00','2026-03-02 13:00:13.935160+01:00'),
(3,3,'succeeded','2026-03-02 13:00:14.338027+01:00','2026-03-02 13:00:14.437058+01:00');
create table fees ("item" text, "amount" numeric(10,2));
insert into fees values
('post',1.00),
('post',1.00),
('bank',1.00);
create table fees__qgate_arrivals ("row_key" text, "ord" text, "seq" bigint, "occurrence" bigint);
create table fees__qgate_batches ("take" bigint, "run" bigint, "seq" bigint, "source_rows" bigint, "row_count" bigint, "decided" bigint, "seen_again" bigint, "unchanged" bigint, "outdated" bigint, "quarantined" bigint, "loaded" bigint, "failed" bigint, "judged" bigint, "usual" bigint, "since" bigint, "first_take" bigint, "batched_by" text, "batch" text, "batch_value" text, "state" text, "cause" text, "operator" text, "note" text, "max_ratio" double precision, "recorded_at" timestamp with time zone);
insert into fees__qgate_batches values
(1,1,1,5,5,0,0,0,0,3,2,3,5,1,1,1,null,null,null,'succeeded',null,null,null,0.9,'2026-03-02 13:00:14.930818+01:00'),
(2,2,2,16,16,0,0,0,0,0,0,10,11,0,2,null,null,null,null,'stopped','10 of 11 rows fail (90.9%; the limit is 90.0%)',null,null,0.9,'2026-03-02 13:00:15.636293+01:00');
create table fees__qgate_corrections ("qgate_entry_id" text, "qgate_fingerprint" text, "qgate_ord" text, "qgate_waived" text, "qgate_revision" bigint, "qgate_occurrence" bigint, "qgate_basis" bigint, "qgate_seq" bigint, "item" text, "amount" text);
insert into fees__qgate_corrections values
('q572564722ac366d7','8e93afeb0640e31ff6eb070858ac39f0af97f3b5debce22fe101cf473a784f9d',null,null,1,1,1,1,'bank','1');
create table fees__qgate_entries ("entry_id" text, "fingerprint" text, "row_key" text, "ord" text, "labels" text, "batch" text, "reasons" text, "rules_version" text, "details" text, "state" text, "operator" text, "occurrence" bigint, "basis" bigint, "broken" bigint, "seq" bigint, "take" bigint, "row_index" bigint, "is_open" bigint, "overruled" bigint, "would_pass" bigint, "since" bigint, "created_at" timestamp with time zone, "closed_at" timestamp with time zone, "held_until" timestamp with time zone, "erased_at" timestamp with time zone);
insert into fees__qgate_entries values
('qa3509c4001adda3a','f5ad4c7e7ca2664553439ef2d27456b8b1dbb0409d4bfea7c245453af139d2b9',null,null,'{"item" : "toll"}',null,'amount_type','7c5dfe0e1a1760c6',null,'held',null,1,1,0,1,1,null,1,0,0,1,'2026-03-02 13:00:14.930818+01:00',null,null,null),
('q572564722ac366d7','e3ae6a93b81521e25fd4f5c098a48b628d3de7da0eb966855c4a3303f7a5d47c',null,null,'{"item" : "bank"}',null,'amount_type','7c5dfe0e1a1760c6',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 13:00:14.930818+01:00','2026-03-02 13:00:15.176473+01:00',null,null),
('q8a683e1d0a01af85','e7e535fc1debeb3ec72568a4518e4bff29e5a0c75eb240d5a493352dfe0385cc',null,null,'{"item" : "fine"}',null,'amount_type','7c5dfe0e1a1760c6',null,'dropped','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 13:00:14.930818+01:00','2026-03-02 13:00:15.408836+01:00',null,'2026-03-02 13:00:15.408836+01:00');
create table fees__qgate_events ("entry_id" text, "action" text, "state" text, "operator" text, "note" text, "fingerprint" text, "outcome" text, "reasons" text, "run" bigint, "happened_at" timestamp with time zone, "held_until" timestamp with time zone);
insert into fees__qgate_events values
('q572564722ac366d7','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:14.930818+01:00',null),
('qa3509c4001adda3a','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:14.930818+01:00',null),
('q8a683e1d0a01af85','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:14.930818+01:00',null),
('q572564722ac366d7','reinserted','restored','reviewer',null,'8e93afeb0640e31ff6eb070858ac39f0af97f3b5debce22fe101cf473a784f9d','posted',null,null,'2026-03-02 13:00:15.176473+01:00',null),
('q8a683e1d0a01af85','dropped','dropped','reviewer',null,null,null,null,null,'2026-03-02 13:00:15.408836+01:00',null),
('q8a683e1d0a01af85','erased',null,'reviewer',null,null,null,null,null,'2026-03-02 13:00:15.408836+01:00',null);
create table fees__qgate_left_out ("fingerprint" text, "seq" bigint, "take" bigint, "occurrence" bigint, "basis" bigint);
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
create table fees__qgate_meta ("format" bigint, "clock" bigint, "settings" text);
insert into fees__qgate_meta values
(1,2,'{"described": [{"name": "item", "data_type": "text"}, {"name": "amount", "data_type": "text"}], "judged_version": "7c5dfe0e1a1760c6", "bases": [{"number": 1, "columns": [{"name": "item", "quoted": "\"item\"", "kind": "text", "declared": false, "source_type": "text", "fact_type": "text", "reading": {"kind": "text", "declared": false}, "index": 1, "in_sql": false, "names": ["item"], "in_key": false, "optional": true}, {"name": "amount", "quoted": "\"amount\"", "kind": "decimal", "declared": true, "source_type": "text", "fact_type": "numeric(10,2)", "reading": {"kind": "decimal", "declared": true, "precision": 10, "scale": 2}, "index": 2, "in_sql": false, "names": ["amount"], "in_key": false, "optional": false}]}], "rule_versions": {"7c5dfe0e1a1760c6": {"amount_type": "017961b2", "amount_missing": "017961b2"}}, "raw_columns": ["item", "amount"], "keyed": false, "roles": "1531cff3f5795211ca32b5cd90fabed9", "has_facts": true, "last_take": 2, "aged_by": 2}');
create table fees__qgate_postings ("fingerprint" text, "occurrence" bigint, "basis" bigint, "seq" bigint);
insert into fees__qgate_postings values
('27728095d29d671ce46a38fa22201df47fcdcbe1c330bfcfd3f478c4e78a90cd',1,1,1),
('27728095d29d671ce46a38fa22201df47fcdcbe1c330bfcfd3f478c4e78a90cd',2,1,1),
('8e93afeb0640e31ff6eb070858ac39f0af97f3b5debce22fe101cf473a784f9d',1,1,1);
create table fees__qgate_raw ("qgate_entry_id" text, "item" text, "amount" text);
insert into fees__qgate_raw values
('q572564722ac366d7','bank','one'),
('qa3509c4001adda3a','toll','?');
create table fees__qgate_reasons ("take" bigint, "is_warning" bigint, "row_count" bigint, "reason" text);
insert into fees__qgate_reasons values
(1,0,3,'amount_type'),
(2,0,10,'amount_type');
create table fees__qgate_runs ("run" bigint, "clock" bigint, "state" text, "started_at" timestamp with time zone, "finished_at" timestamp with time zone);
insert into fees__qgate_runs values
(1,1,'succeeded','2026-03-02 13:00:14.917857+01:00','2026-03-02 13:00:15.005452+01:00'),
(2,2,'stopped','2026-03-02 13:00:15.623051+01:00','2026-03-02 13:00:15.717078+01:00');
create table levels ("id" text, "qty" text);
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
create table orders ("day" text, "id" text, "qty" text, "version" text);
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
create table orders_fact ("day" text, "id" text, "qty" bigint, "version" bigint);
insert into orders_fact values
('d1','A',1,1),
('d1','N',5,1),
('d2','L',4,null),
('d2','H',8,2),
('d1','I',9,1),
('d1','D',4,1),
('d1','K',7,1),
('d2','M',9,2),
('d1','E',95,1),
('d1','J',2,1);
create table orders_fact__qgate_arrivals ("row_key" text, "ord" text, "seq" bigint, "occurrence" bigint);
insert into orders_fact__qgate_arrivals values
('B','1',2,1),
('A','1',2,1),
('L','5',0,1),
('N','1',3,1);
create table orders_fact__qgate_batches ("take" bigint, "run" bigint, "seq" bigint, "source_rows" bigint, "row_count" bigint, "decided" bigint, "seen_again" bigint, "unchanged" bigint, "outdated" bigint, "quarantined" bigint, "loaded" bigint, "failed" bigint, "judged" bigint, "usual" bigint, "since" bigint, "first_take" bigint, "batched_by" text, "batch" text, "batch_value" text, "state" text, "cause" text, "operator" text, "note" text, "max_ratio" double precision, "recorded_at" timestamp with time zone);
insert into orders_fact__qgate_batches values
(1,1,1,16,16,0,0,0,0,12,4,12,16,1,1,1,'day','d1','d1','succeeded',null,null,null,0.9,'2026-03-02 13:00:05.353879+01:00'),
(2,2,2,5,5,0,1,1,0,1,2,1,5,1,2,2,'day','d2','d2','succeeded',null,null,null,0.9,'2026-03-02 13:00:05.968501+01:00'),
(3,3,3,2,2,0,0,1,0,1,0,1,2,1,3,3,'day','d3','d3','succeeded',null,null,null,0.9,'2026-03-02 13:00:08.402987+01:00'),
(4,4,3,7,7,0,0,0,0,0,0,4,7,0,4,3,'day','d3','d3','stopped','4 of 7 rows fail (57.1%; the limit is 50.0%)',null,null,0.5,'2026-03-02 13:00:08.845357+01:00'),
(5,4,3,7,7,null,null,null,null,null,null,null,null,0,4,3,'day','d3','d3','rejected','4 of 7 rows fail (57.1%; the limit is 50.0%)','reviewer',null,null,'2026-03-02 13:00:09.152056+01:00'),
(6,5,4,2,2,0,0,0,0,0,0,2,2,0,5,null,'day','d4','d4','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 13:00:09.480800+01:00'),
(7,5,5,2,2,0,0,0,0,0,0,2,2,0,5,null,'day','d5','d5','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 13:00:09.480800+01:00'),
(8,5,6,2,2,0,0,0,0,0,0,2,2,0,5,null,'day','d6','d6','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 13:00:09.480800+01:00'),
(9,5,4,2,2,null,null,null,null,null,null,null,null,0,5,null,'day','d4','d4','rejected','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,'2026-03-02 13:00:10.014437+01:00'),
(10,5,5,2,2,null,null,null,null,null,null,null,null,0,5,null,'day','d5','d5','accepted','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,'2026-03-02 13:00:10.179613+01:00');
create table orders_fact__qgate_corrections ("qgate_entry_id" text, "qgate_fingerprint" text, "qgate_ord" text, "qgate_waived" text, "qgate_revision" bigint, "qgate_occurrence" bigint, "qgate_basis" bigint, "qgate_seq" bigint, "day" text, "id" text, "qty" text, "version" text);
insert into orders_fact__qgate_corrections values
('qc396a0fce4d3f7be','dd89294b91ff00d60a69db1aa8442eb9234dfe4e0f41d39bac794bd5e49aead7','1',null,1,1,1,1,'d1','D','3','1'),
('qc396a0fce4d3f7be','a8e3c4ab888408b6c0f1cad9aa966240f2ec88ba2e61f08e4a58df459ebbeca5','1',null,2,1,1,1,'d1','D','4','1'),
('qd81571a94b83ce85','f1a7e096e335a11bda805f078a39b7754c15c54549893601b4b811f85d0be5c7','1',null,1,1,1,1,'d1','K','7','1'),
('q1e2fca2c71f652ea','eff19608de299b206c110f8ec40d52a392f2eedfec1938efe1c66cb22b95e92b','2',null,1,1,1,2,'d2','M','9','2'),
('qf416655c6f1252d7','06b6fd8cbb9a398a2f22828aa54994abb13e41d5b7f26d4b8bce188576bef4f6','1','qty_range',1,1,1,1,'d1','E','95','1'),
('qba9c19372fcb2717','b1e60c2bedd4cbd16572f0b858f8444d3fc500ccf6c0c30088be8d8c166806b0','1',null,1,1,1,1,'d1','J','2','1');
create table orders_fact__qgate_entries ("entry_id" text, "fingerprint" text, "row_key" text, "ord" text, "labels" text, "batch" text, "reasons" text, "rules_version" text, "details" text, "state" text, "operator" text, "occurrence" bigint, "basis" bigint, "broken" bigint, "seq" bigint, "take" bigint, "row_index" bigint, "is_open" bigint, "overruled" bigint, "would_pass" bigint, "since" bigint, "created_at" timestamp with time zone, "closed_at" timestamp with time zone, "held_until" timestamp with time zone, "erased_at" timestamp with time zone);
insert into orders_fact__qgate_entries values
('q735dabc4db720ea7','61de3961962da79f512a88d0bf01fb808acd99d9df44baa011c5a8712c647342','B','1','{"id" : "B"}','d1','qty_range','f8afc3cefb97ebbd',null,'held',null,1,1,0,1,1,null,1,0,0,1,'2026-03-02 13:00:05.353879+01:00',null,null,null),
('qb6958c372edb8e5a','e2350635bc28410d69fd2fec1d38f6373cbe03033843419e3872f4c20bbf2e7c','O','1','{"id" : "O"}','d1','known','f8afc3cefb97ebbd',null,'held',null,1,1,0,1,1,null,1,0,0,1,'2026-03-02 13:00:05.353879+01:00',null,null,null),
('q6a2e44cc1878d4e7','f63ed75b404f6af41a6aa4a333c170ab0efb894999edf9b590f77bb2a4c3f702','H','1','{"id" : "H"}','d1','qty_range','f8afc3cefb97ebbd',null,'superseded',null,1,1,0,1,1,null,0,0,0,1,'2026-03-02 13:00:05.353879+01:00','2026-03-02 13:00:05.968501+01:00',null,null),
('qe05f590e333c896e','0f11a8c16efb0ee12956ba615e6338019b20ecc44334ae8110be93f7b5d40c13','I','1','{"id" : "I"}','d1','known','f8afc3cefb97ebbd',null,'released',null,1,1,0,1,1,null,0,0,0,1,'2026-03-02 13:00:05.353879+01:00','2026-03-02 13:00:05.968501+01:00',null,null),
('q1baac95f09aa72a7','c740b9b6adf17aef4d4bf090f87eec264a3219198dfa387a20ba65b8acaa215b','C','1','{"id" : "C"}','d1','qty_range','f8afc3cefb97ebbd',null,'in_review','reviewer',1,1,0,1,1,null,1,0,0,1,'2026-03-02 13:00:05.353879+01:00',null,null,null),
('qc396a0fce4d3f7be','9fc683e1abbd064a4368f50d7e054fd9c522da4c7fae66e6b6147f9f7688bd4b','D','1','{"id" : "D"}','d1','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 13:00:05.353879+01:00','2026-03-02 13:00:06.534243+01:00',null,null),
('qd81571a94b83ce85','a6d7c4663ac090bb4bc1837ca3f37d001b66d677bab846db71643d7609be5bd4','K','1','{"id" : "K"}','d1','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 13:00:05.353879+01:00','2026-03-02 13:00:07.117154+01:00',null,null),
('q1e2fca2c71f652ea','a70f6e65db412212d8b58d25abc9955f963e3ba11059f26fd726c42ba4846cc7','M','2','{"id" : "M"}','d2','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,2,2,null,0,0,0,2,'2026-03-02 13:00:05.968501+01:00','2026-03-02 13:00:07.386214+01:00',null,null),
('qf416655c6f1252d7','06b6fd8cbb9a398a2f22828aa54994abb13e41d5b7f26d4b8bce188576bef4f6','E','1','{"id" : "E"}','d1','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 13:00:05.353879+01:00','2026-03-02 13:00:07.596104+01:00',null,null),
('qba9c19372fcb2717','b1e60c2bedd4cbd16572f0b858f8444d3fc500ccf6c0c30088be8d8c166806b0','J','1','{"id" : "J"}','d1','duplicate_key','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 13:00:05.353879+01:00','2026-03-02 13:00:07.835221+01:00',null,null),
('q42225e1be9ae273b','c55e13d7d97bbdf9db4a9820be867878c2b92a3752f97707ecae882ef1e4afe6','J','1','{"id" : "J"}','d1','duplicate_key','f8afc3cefb97ebbd',null,'superseded','reviewer',1,1,0,1,1,null,0,1,0,1,'2026-03-02 13:00:05.353879+01:00','2026-03-02 13:00:07.835221+01:00',null,null),
('q3f46330076b58d4b','393d1ae88a15505eb411ecf33326e0f018a40203d09a14f1cef9babb00a41bb3','F','1','{"id" : "F"}','d1','qty_range','f8afc3cefb97ebbd',null,'dropped','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 13:00:05.353879+01:00','2026-03-02 13:00:08.040607+01:00',null,null),
('qbba6bcc59bb3887e','b0f8088beab272e60a7cd04a26a4586d2459a7c58b6c4bd5ee953ca86900193d','G','1','{"id" : "G"}','d1','qty_range','f8afc3cefb97ebbd',null,'returned','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 13:00:05.353879+01:00','2026-03-02 13:00:08.181305+01:00',null,null),
('qb4ecfb318e68821e','8789174a5563220dd360009c46d23c90662158955af0ae07a405bdd61c556b5e','K','2','{"id" : "K"}','d3','qty_range','f8afc3cefb97ebbd',null,'held',null,1,1,0,3,3,null,1,0,0,3,'2026-03-02 13:00:08.402987+01:00',null,null,null);
create table orders_fact__qgate_events ("entry_id" text, "action" text, "state" text, "operator" text, "note" text, "fingerprint" text, "outcome" text, "reasons" text, "run" bigint, "happened_at" timestamp with time zone, "held_until" timestamp with time zone);
insert into orders_fact__qgate_events values
('q735dabc4db720ea7','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:05.353879+01:00',null),
('q1baac95f09aa72a7','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:05.353879+01:00',null),
('qc396a0fce4d3f7be','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:05.353879+01:00',null),
('qf416655c6f1252d7','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:05.353879+01:00',null),
('q3f46330076b58d4b','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:05.353879+01:00',null),
('qbba6bcc59bb3887e','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:05.353879+01:00',null),
('q6a2e44cc1878d4e7','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:05.353879+01:00',null),
('qe05f590e333c896e','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:05.353879+01:00',null),
('qd81571a94b83ce85','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:05.353879+01:00',null),
('qb6958c372edb8e5a','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:05.353879+01:00',null),
('qba9c19372fcb2717','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:05.353879+01:00',null),
('q42225e1be9ae273b','quarantined','held',null,null,null,null,null,1,'2026-03-02 13:00:05.353879+01:00',null),
('q1e2fca2c71f652ea','quarantined','held',null,null,null,null,null,2,'2026-03-02 13:00:05.968501+01:00',null),
('q6a2e44cc1878d4e7','superseded','superseded',null,null,null,null,null,2,'2026-03-02 13:00:05.968501+01:00',null),
('qe05f590e333c896e','released','released',null,null,null,null,null,2,'2026-03-02 13:00:05.968501+01:00',null),
('q1baac95f09aa72a7','claimed','in_review','reviewer',null,null,null,null,null,'2026-03-02 13:00:06.331744+01:00',null),
('qc396a0fce4d3f7be','reinserted','restored','reviewer',null,'dd89294b91ff00d60a69db1aa8442eb9234dfe4e0f41d39bac794bd5e49aead7','posted',null,null,'2026-03-02 13:00:06.534243+01:00',null),
('qc396a0fce4d3f7be','amended',null,'reviewer',null,'a8e3c4ab888408b6c0f1cad9aa966240f2ec88ba2e61f08e4a58df459ebbeca5','posted',null,null,'2026-03-02 13:00:06.857134+01:00',null),
('qd81571a94b83ce85','reinserted','restored','reviewer',null,'f1a7e096e335a11bda805f078a39b7754c15c54549893601b4b811f85d0be5c7','posted',null,null,'2026-03-02 13:00:07.117154+01:00',null),
('q1e2fca2c71f652ea','reinserted','restored','reviewer',null,'eff19608de299b206c110f8ec40d52a392f2eedfec1938efe1c66cb22b95e92b','posted',null,null,'2026-03-02 13:00:07.386214+01:00',null),
('qf416655c6f1252d7','restored','restored','reviewer','in bulk','06b6fd8cbb9a398a2f22828aa54994abb13e41d5b7f26d4b8bce188576bef4f6','posted',null,null,'2026-03-02 13:00:07.596104+01:00',null),
('qba9c19372fcb2717','restored','restored','reviewer',null,'b1e60c2bedd4cbd16572f0b858f8444d3fc500ccf6c0c30088be8d8c166806b0','posted',null,null,'2026-03-02 13:00:07.835221+01:00',null),
('q42225e1be9ae273b','superseded','superseded','reviewer',null,null,null,null,null,'2026-03-02 13:00:07.835221+01:00',null),
('q3f46330076b58d4b','dropped','dropped','reviewer',null,null,null,null,null,'2026-03-02 13:00:08.040607+01:00',null),
('qbba6bcc59bb3887e','exported',null,'reviewer',null,null,null,null,null,'2026-03-02 13:00:08.181305+01:00',null),
('qbba6bcc59bb3887e','returned','returned','reviewer',null,null,null,null,null,'2026-03-02 13:00:08.181305+01:00',null),
('qb4ecfb318e68821e','quarantined','held',null,null,null,null,null,3,'2026-03-02 13:00:08.402987+01:00',null);
create table orders_fact__qgate_left_out ("fingerprint" text, "seq" bigint, "take" bigint, "occurrence" bigint, "basis" bigint);
insert into orders_fact__qgate_left_out values
('834c3130c83a4bef97b380db2137f118e56266cc50c709900ac26cba1637d6be',3,4,1,1),
('85c86e52f2c032b090a5270fa478f794306287bbd1468cae567d4873f35a9813',3,4,1,1),
('ec1a046d67907353bcbdf6cce717ed2089fa60d03f8df87bc939d32f298a1aca',3,4,1,1),
('fcabc3083ed1695ba779d82270a8d7f55d30b9c41ad031463a89e8f38c150561',3,4,1,1),
('2aeefc48dc13738e4e519b6012b3d81eec53b2a4c5ff86d4ff91921b739f0741',3,4,1,1);
create table orders_fact__qgate_meta ("format" bigint, "clock" bigint, "settings" text);
insert into orders_fact__qgate_meta values
(1,5,'{"described": [{"name": "day", "data_type": "text"}, {"name": "id", "data_type": "text"}, {"name": "qty", "data_type": "text"}, {"name": "version", "data_type": "text"}], "judged_version": "f8afc3cefb97ebbd", "bases": [{"number": 1, "columns": [{"name": "id", "quoted": "\"id\"", "kind": "text", "declared": false, "source_type": "text", "fact_type": "text", "reading": {"kind": "text", "declared": false}, "index": 2, "in_sql": false, "names": ["id"], "in_key": true, "optional": false}, {"name": "qty", "quoted": "\"qty\"", "kind": "integer", "declared": true, "source_type": "text", "fact_type": "bigint", "reading": {"kind": "integer", "declared": true}, "index": 3, "in_sql": false, "names": ["qty"], "in_key": false, "optional": false}, {"name": "version", "quoted": "\"version\"", "kind": "integer", "declared": true, "source_type": "text", "fact_type": "bigint", "reading": {"kind": "integer", "declared": true}, "index": 4, "in_sql": false, "names": ["version"], "in_key": false, "optional": true}]}], "rule_versions": {"f8afc3cefb97ebbd": {"qty_type": "279ded60", "version_type": "279ded60", "qty_range": "3cdbb737", "known": "8a5c4d18"}, "48d9891cbf530bea": {"qty_type": "279ded60", "version_type": "279ded60", "qty_range": "3cdbb737", "known": "8a5c4d18"}}, "raw_columns": ["day", "id", "qty", "version"], "keyed": true, "roles": "58156f8f719a7110498ec65679233c64", "has_facts": true, "last_take": 8, "aged_by": 5, "lost_orders": true}');
create table orders_fact__qgate_postings ("fingerprint" text, "occurrence" bigint, "basis" bigint, "seq" bigint);
create table orders_fact__qgate_raw ("qgate_entry_id" text, "day" text, "id" text, "qty" text, "version" text);
insert into orders_fact__qgate_raw values
('q735dabc4db720ea7','d1','B','92','1'),
('q1baac95f09aa72a7','d1','C','93','1'),
('qc396a0fce4d3f7be','d1','D','94','1'),
('qf416655c6f1252d7','d1','E','95','1'),
('q3f46330076b58d4b','d1','F','96','1'),
('qbba6bcc59bb3887e','d1','G','97','1'),
('q6a2e44cc1878d4e7','d1','H','98','1'),
('qe05f590e333c896e','d1','I','9','1'),
('qd81571a94b83ce85','d1','K','91','1'),
('qb6958c372edb8e5a','d1','O','6','1'),
('qba9c19372fcb2717','d1','J','2','1'),
('q42225e1be9ae273b','d1','J','1','1'),
('q1e2fca2c71f652ea','d2','M','99','2'),
('qb4ecfb318e68821e','d3','K','91','2');
create table orders_fact__qgate_reasons ("take" bigint, "is_warning" bigint, "row_count" bigint, "reason" text);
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
create table orders_fact__qgate_runs ("run" bigint, "clock" bigint, "state" text, "started_at" timestamp with time zone, "finished_at" timestamp with time zone);
insert into orders_fact__qgate_runs values
(1,1,'succeeded','2026-03-02 13:00:05.338837+01:00','2026-03-02 13:00:05.611584+01:00'),
(2,2,'succeeded','2026-03-02 13:00:05.951976+01:00','2026-03-02 13:00:06.149968+01:00'),
(3,3,'succeeded','2026-03-02 13:00:08.388903+01:00','2026-03-02 13:00:08.548972+01:00'),
(4,4,'stopped','2026-03-02 13:00:08.831165+01:00','2026-03-02 13:00:09.001922+01:00'),
(5,5,'stopped','2026-03-02 13:00:09.465351+01:00','2026-03-02 13:00:09.824133+01:00');
create table spending ("sent" timestamp(6) with time zone, "item" text, "amount" text, "shop" text);
insert into spending values
('2026-03-02 00:30:00+01:00','tea','1.50','north'),
('2026-03-02 00:30:00+01:00','tea','1.5','north'),
('2026-03-02 00:30:00+01:00','café','two','north'),
('2026-03-02 00:30:00+01:00','café','two','north'),
('2026-03-02 00:30:00+01:00','ink','?','north'),
('2026-03-02 00:30:00+01:00','pen','x','north'),
('2026-03-03 00:30:00+01:00','oil','?','north'),
('2026-03-03 00:30:00+01:00','gas','?','north'),
('2026-03-04 00:30:00+01:00','tea','1.5','north'),
('2026-03-04 00:30:00+01:00','jam','3','south'),
('2026-03-04 00:30:00+01:00','nib','?','south');
create table stock ("id" text, "qty" bigint);
insert into stock values
('A',1),
('B',2),
('G',7),
('E',5);
create table stock__qgate_arrivals ("row_key" text, "ord" text, "seq" bigint, "occurrence" bigint);
create table stock__qgate_batches ("take" bigint, "run" bigint, "seq" bigint, "source_rows" bigint, "row_count" bigint, "decided" bigint, "seen_again" bigint, "unchanged" bigint, "outdated" bigint, "quarantined" bigint, "loaded" bigint, "failed" bigint, "judged" bigint, "usual" bigint, "since" bigint, "first_take" bigint, "batched_by" text, "batch" text, "batch_value" text, "state" text, "cause" text, "operator" text, "note" text, "max_ratio" double precision, "recorded_at" timestamp with time zone);
insert into stock__qgate_batches values
(1,1,1,4,4,0,0,0,0,3,1,3,4,1,1,1,null,null,null,'succeeded',null,null,null,0.9,'2026-01-01 13:00:00.228389+01:00'),
(2,2,2,7,7,2,1,1,0,2,1,2,3,1,2,2,null,null,null,'succeeded',null,null,null,0.9,'2026-02-10 13:00:00.172939+01:00'),
(3,3,3,9,9,0,0,0,0,0,0,2,2,0,3,null,null,null,null,'stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 13:00:12.116511+01:00'),
(4,3,3,9,9,null,null,null,null,null,null,null,null,0,3,null,null,null,null,'rejected','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,'2026-03-02 13:00:12.348306+01:00'),
(5,4,4,11,9,0,0,0,0,0,0,2,2,0,4,null,null,null,null,'stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 13:00:12.606665+01:00');
create table stock__qgate_corrections ("qgate_entry_id" text, "qgate_fingerprint" text, "qgate_ord" text, "qgate_waived" text, "qgate_revision" bigint, "qgate_occurrence" bigint, "qgate_basis" bigint, "qgate_seq" bigint, "id" text, "qty" text);
insert into stock__qgate_corrections values
('q013051329b5ad8ab','5dfdc1c62af564e0b5bfe9d64005b877c9d9774db5afb3874a8b9f834c15e592',null,null,1,1,1,1,'B','2'),
('qe85e2ecddcfa0896','c8629f88fc89dd86e9b74fffa770a6b35d3aa98e670209e77c0375b7bab640bc',null,null,1,1,1,2,'E','5');
create table stock__qgate_entries ("entry_id" text, "fingerprint" text, "row_key" text, "ord" text, "labels" text, "batch" text, "reasons" text, "rules_version" text, "details" text, "state" text, "operator" text, "occurrence" bigint, "basis" bigint, "broken" bigint, "seq" bigint, "take" bigint, "row_index" bigint, "is_open" bigint, "overruled" bigint, "would_pass" bigint, "since" bigint, "created_at" timestamp with time zone, "closed_at" timestamp with time zone, "held_until" timestamp with time zone, "erased_at" timestamp with time zone);
insert into stock__qgate_entries values
('q506432dae33b9661','1d7b3334a0e925d3cfb9a7f1cec702fd6dcd74791a4c32418e34bc15d52bcc7e','D',null,'{"id" : "D"}',null,'qty_range','30004ab39c22c950',null,'held',null,1,1,0,1,1,null,1,0,0,1,'2026-01-01 13:00:00.228389+01:00',null,'2027-01-01 00:59:59.999999+01:00',null),
('qe85e2ecddcfa0896','3943e9f249c2acda5a03de61f7ee9809dd03fd1e8ad744a98551cf963badfc21','E',null,'{"id" : "E"}',null,'qty_range','30004ab39c22c950',null,'restored','reviewer',1,1,0,2,2,null,0,0,0,2,'2026-02-10 13:00:00.172939+01:00','2026-02-10 13:00:00.501407+01:00',null,'2026-03-02 13:00:11.829852+01:00'),
('q2d0ce373dc3f12c7','8db3dbc65905a8119bde53770aef04435a4afd8dac849fec7199f199b4320c24','F',null,'{"id" : "F"}',null,'qty_range','30004ab39c22c950',null,'dropped',null,1,1,0,2,2,null,0,0,0,2,'2026-02-10 13:00:00.172939+01:00','2026-03-02 13:00:11.829852+01:00',null,'2026-03-02 13:00:11.829852+01:00'),
(null,'669d13086bb431af374e11c5df736a66b09a2f331af780817bffd7b9beca26b9','*',null,null,null,null,null,null,'dropped',null,1,1,1,1,null,null,0,0,0,null,null,null,null,'2026-01-01 13:00:00.860255+01:00'),
(null,'77ad69b61276d1cb7a287a11f43c6dc538c9dffd30bf3678733a9d7b8114d0b2','*',null,null,null,null,null,null,'restored',null,1,1,1,1,null,null,0,0,0,null,null,null,null,'2026-03-02 13:00:11.829852+01:00');
create table stock__qgate_events ("entry_id" text, "action" text, "state" text, "operator" text, "note" text, "fingerprint" text, "outcome" text, "reasons" text, "run" bigint, "happened_at" timestamp with time zone, "held_until" timestamp with time zone);
insert into stock__qgate_events values
('q506432dae33b9661','quarantined','held',null,null,null,null,null,1,'2026-01-01 13:00:00.228389+01:00',null),
('q506432dae33b9661','put_on_hold',null,'reviewer',null,null,null,null,null,'2026-01-01 13:00:00.689822+01:00','2027-01-01 00:59:59.999999+01:00'),
('qe85e2ecddcfa0896','quarantined','held',null,null,null,null,null,2,'2026-02-10 13:00:00.172939+01:00',null),
('q2d0ce373dc3f12c7','quarantined','held',null,null,null,null,null,2,'2026-02-10 13:00:00.172939+01:00',null),
('qe85e2ecddcfa0896','reinserted','restored','reviewer',null,'c8629f88fc89dd86e9b74fffa770a6b35d3aa98e670209e77c0375b7bab640bc','posted',null,null,'2026-02-10 13:00:00.501407+01:00',null),
('q2d0ce373dc3f12c7','expired','dropped',null,null,null,null,null,null,'2026-03-02 13:00:11.829852+01:00',null),
('q2d0ce373dc3f12c7','erased',null,null,null,null,null,null,null,'2026-03-02 13:00:11.829852+01:00',null),
('qe85e2ecddcfa0896','erased',null,null,null,null,null,null,null,'2026-03-02 13:00:11.829852+01:00',null);
create table stock__qgate_left_out ("fingerprint" text, "seq" bigint, "take" bigint, "occurrence" bigint, "basis" bigint);
insert into stock__qgate_left_out values
('741ad9283a232110629f1fd07752fe24d3cb2ce8b64db28f56b4f18f108784c0',3,3,1,1),
('ded8c901cd347670a73ae846e3920ad94a8d04caded011f139137132edd3818b',3,3,1,1),
('6fd6bcfbed56b914491bac2cb24b8fd3502f894ae31eb355f6ab8b87acf0c5a0',4,5,1,1),
('ada44c75290708e043de74fa33823c9ce911f343309bfb3b13ce1165174541b6',4,5,1,1);
create table stock__qgate_meta ("format" bigint, "clock" bigint, "settings" text);
insert into stock__qgate_meta values
(1,4,'{"described": [{"name": "id", "data_type": "text"}, {"name": "qty", "data_type": "text"}], "judged_version": "30004ab39c22c950", "bases": [{"number": 1, "columns": [{"name": "id", "quoted": "\"id\"", "kind": "text", "declared": false, "source_type": "text", "fact_type": "text", "reading": {"kind": "text", "declared": false}, "index": 1, "in_sql": false, "names": ["id"], "in_key": true, "optional": false}, {"name": "qty", "quoted": "\"qty\"", "kind": "integer", "declared": true, "source_type": "text", "fact_type": "bigint", "reading": {"kind": "integer", "declared": true}, "index": 2, "in_sql": false, "names": ["qty"], "in_key": false, "optional": false}]}], "rule_versions": {"30004ab39c22c950": {"id_missing": "336720d1", "qty_type": "279ded60", "qty_range": "3cdbb737"}}, "raw_columns": ["id", "qty"], "keyed": true, "roles": "5c3759bb62838ca29fb5fbfbfe0ddb17", "has_facts": true, "last_take": 5, "aged_by": 4}');
create table stock__qgate_postings ("fingerprint" text, "occurrence" bigint, "basis" bigint, "seq" bigint);
create table stock__qgate_raw ("qgate_entry_id" text, "id" text, "qty" text);
insert into stock__qgate_raw values
('q506432dae33b9661','D','94');
create table stock__qgate_reasons ("take" bigint, "is_warning" bigint, "row_count" bigint, "reason" text);
insert into stock__qgate_reasons values
(1,0,3,'qty_range'),
(2,0,2,'qty_range'),
(3,0,2,'qty_range'),
(5,0,2,'qty_range');
create table stock__qgate_runs ("run" bigint, "clock" bigint, "state" text, "started_at" timestamp with time zone, "finished_at" timestamp with time zone);
insert into stock__qgate_runs values
(1,1,'succeeded','2026-01-01 13:00:00.179384+01:00','2026-01-01 13:00:00.310276+01:00'),
(2,2,'succeeded','2026-02-10 13:00:00.159108+01:00','2026-02-10 13:00:00.287141+01:00'),
(3,3,'stopped','2026-03-02 13:00:12.102606+01:00','2026-03-02 13:00:12.196969+01:00'),
(4,4,'stopped','2026-03-02 13:00:12.593154+01:00','2026-03-02 13:00:12.703675+01:00');
CREATE INDEX costs__qgate_52609e00 ON costs__qgate_postings USING btree (fingerprint);
CREATE INDEX costs__qgate_batches_1 ON costs__qgate_batches USING btree (seq, take);
CREATE INDEX costs__qgate_batches_2 ON costs__qgate_batches USING btree (take);
CREATE INDEX costs__qgate_batches_3 ON costs__qgate_batches USING btree (state);
CREATE INDEX costs__qgate_corrections_1 ON costs__qgate_corrections USING btree (qgate_entry_id);
CREATE INDEX costs__qgate_corrections_2 ON costs__qgate_corrections USING btree (qgate_fingerprint);
CREATE INDEX costs__qgate_entries_1 ON costs__qgate_entries USING btree (entry_id);
CREATE INDEX costs__qgate_entries_2 ON costs__qgate_entries USING btree (fingerprint);
CREATE INDEX costs__qgate_entries_3 ON costs__qgate_entries USING btree (row_key);
CREATE INDEX costs__qgate_entries_4 ON costs__qgate_entries USING btree (is_open, since, seq, row_index, entry_id);
CREATE INDEX costs__qgate_entries_5 ON costs__qgate_entries USING btree (closed_at);
CREATE INDEX costs__qgate_events_1 ON costs__qgate_events USING btree (entry_id);
CREATE INDEX costs__qgate_raw_1 ON costs__qgate_raw USING btree (qgate_entry_id);
CREATE INDEX costs__qgate_reasons_1 ON costs__qgate_reasons USING btree (take);
CREATE INDEX costs__qgate_runs_1 ON costs__qgate_runs USING btree (run);
CREATE INDEX costs__qgate_runs_2 ON costs__qgate_runs USING btree (clock);
CREATE INDEX fees__qgate_52609e00 ON fees__qgate_postings USING btree (fingerprint);
CREATE INDEX fees__qgate_batches_1 ON fees__qgate_batches USING btree (seq, take);
CREATE INDEX fees__qgate_batches_2 ON fees__qgate_batches USING btree (take);
CREATE INDEX fees__qgate_batches_3 ON fees__qgate_batches USING btree (state);
CREATE INDEX fees__qgate_corrections_1 ON fees__qgate_corrections USING btree (qgate_entry_id);
CREATE INDEX fees__qgate_corrections_2 ON fees__qgate_corrections USING btree (qgate_fingerprint);
CREATE INDEX fees__qgate_entries_1 ON fees__qgate_entries USING btree (entry_id);
CREATE INDEX fees__qgate_entries_2 ON fees__qgate_entries USING btree (fingerprint);
CREATE INDEX fees__qgate_entries_3 ON fees__qgate_entries USING btree (row_key);
CREATE INDEX fees__qgate_entries_4 ON fees__qgate_entries USING btree (is_open, since, seq, row_index, entry_id);
CREATE INDEX fees__qgate_entries_5 ON fees__qgate_entries USING btree (closed_at);
CREATE INDEX fees__qgate_entries_expiry ON fees__qgate_entries USING btree (is_open, held_until, created_at, since, seq, row_index, entry_id);
CREATE INDEX fees__qgate_events_1 ON fees__qgate_events USING btree (entry_id);
CREATE INDEX fees__qgate_raw_1 ON fees__qgate_raw USING btree (qgate_entry_id);
CREATE INDEX fees__qgate_reasons_1 ON fees__qgate_reasons USING btree (take);
CREATE INDEX fees__qgate_runs_1 ON fees__qgate_runs USING btree (run);
CREATE INDEX fees__qgate_runs_2 ON fees__qgate_runs USING btree (clock);
CREATE INDEX orders_fact__qgate_939140d6 ON orders_fact USING btree (id);
CREATE INDEX orders_fact__qgate_batches_1 ON orders_fact__qgate_batches USING btree (seq, take);
CREATE INDEX orders_fact__qgate_batches_2 ON orders_fact__qgate_batches USING btree (take);
CREATE INDEX orders_fact__qgate_batches_3 ON orders_fact__qgate_batches USING btree (state);
CREATE INDEX orders_fact__qgate_corrections_1 ON orders_fact__qgate_corrections USING btree (qgate_entry_id);
CREATE INDEX orders_fact__qgate_corrections_2 ON orders_fact__qgate_corrections USING btree (qgate_fingerprint);
CREATE INDEX orders_fact__qgate_entries_1 ON orders_fact__qgate_entries USING btree (entry_id);
CREATE INDEX orders_fact__qgate_entries_2 ON orders_fact__qgate_entries USING btree (fingerprint);
CREATE INDEX orders_fact__qgate_entries_3 ON orders_fact__qgate_entries USING btree (row_key);
CREATE INDEX orders_fact__qgate_entries_4 ON orders_fact__qgate_entries USING btree (is_open, since, seq, row_index, entry_id);
CREATE INDEX orders_fact__qgate_entries_5 ON orders_fact__qgate_entries USING btree (closed_at);
CREATE INDEX orders_fact__qgate_events_1 ON orders_fact__qgate_events USING btree (entry_id);
CREATE INDEX orders_fact__qgate_raw_1 ON orders_fact__qgate_raw USING btree (qgate_entry_id);
CREATE INDEX orders_fact__qgate_reasons_1 ON orders_fact__qgate_reasons USING btree (take);
CREATE INDEX orders_fact__qgate_runs_1 ON orders_fact__qgate_runs USING btree (run);
CREATE INDEX orders_fact__qgate_runs_2 ON orders_fact__qgate_runs USING btree (clock);
CREATE INDEX stock__qgate_939140d6 ON stock USING btree (id);
CREATE INDEX stock__qgate_batches_1 ON stock__qgate_batches USING btree (seq, take);
CREATE INDEX stock__qgate_batches_2 ON stock__qgate_batches USING btree (take);
CREATE INDEX stock__qgate_batches_3 ON stock__qgate_batches USING btree (state);
CREATE INDEX stock__qgate_corrections_1 ON stock__qgate_corrections USING btree (qgate_entry_id);
CREATE INDEX stock__qgate_corrections_2 ON stock__qgate_corrections USING btree (qgate_fingerprint);
CREATE INDEX stock__qgate_entries_1 ON stock__qgate_entries USING btree (entry_id);
CREATE INDEX stock__qgate_entries_2 ON stock__qgate_entries USING btree (fingerprint);
CREATE INDEX stock__qgate_entries_3 ON stock__qgate_entries USING btree (row_key);
CREATE INDEX stock__qgate_entries_4 ON stock__qgate_entries USING btree (is_open, since, seq, row_index, entry_id);
CREATE INDEX stock__qgate_entries_5 ON stock__qgate_entries USING btree (closed_at);
CREATE INDEX stock__qgate_entries_expiry ON stock__qgate_entries USING btree (is_open, held_until, created_at, since, seq, row_index, entry_id);
CREATE INDEX stock__qgate_events_1 ON stock__qgate_events USING btree (entry_id);
CREATE INDEX stock__qgate_raw_1 ON stock__qgate_raw USING btree (qgate_entry_id);
CREATE INDEX stock__qgate_reasons_1 ON stock__qgate_reasons USING btree (take);
CREATE INDEX stock__qgate_runs_1 ON stock__qgate_runs USING btree (run);
CREATE INDEX stock__qgate_runs_2 ON stock__qgate_runs USING btree (clock);
